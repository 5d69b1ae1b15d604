#pragma once

#include "app/window/settings.h"
#include "app/window/window_model.h"

class QMenu;

namespace slicewise {

// What the menus need to know of the window.
struct WindowState {
    std::function<View()> view;
    std::function<QImage()> picture; // Grabs the current view.
};

// Returns the Export submenu, which starts with the result. The settings get the recent files.
QMenu* addFileItems(QMenu* menu, WindowModel& model, Settings& settings, const WindowState& window);
void addEditItems(QMenu* menu, WindowModel& model, const WindowState& window);

} // namespace slicewise
