#pragma once

#include <QWidget>

namespace slicewise {

// Shares the window's keys between its controls and the viewer. A control that was reached with Tab
// keeps the keys that work it. After a slider or a choice was worked with the mouse, or a name was
// typed in a list, the next arrow should step through the stack, so giveBack() is called then.
void shareKeys(QWidget* window, std::function<void()> giveBack);

} // namespace slicewise
