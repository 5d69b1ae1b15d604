#pragma once

#include <QWidget>

namespace slicewise {

// A slider or a choice that was worked with the mouse would keep the keys, and the next arrow would
// change the recipe where the user meant to step through the stack. So giveBack() is called after
// each such use in the window.
void returnKeysAfterMouse(QWidget* window, std::function<void()> giveBack);

} // namespace slicewise
