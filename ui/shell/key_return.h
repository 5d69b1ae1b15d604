#pragma once

#include <QWidget>

namespace slicewise {

// A slider or a choice that was worked with the mouse would keep the keys, and so would a list in
// which a name was typed. The next arrow would then act on that, where the user meant to step
// through the stack. So giveBack() is called after each such use in the window.
void returnKeysAfterUse(QWidget* window, std::function<void()> giveBack);

} // namespace slicewise
