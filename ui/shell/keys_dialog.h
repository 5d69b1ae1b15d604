#pragma once

class QMainWindow;

namespace slicewise {

// Lists every key of the window's menus, and what the mouse does.
void showKeys(QMainWindow* window);

} // namespace slicewise
