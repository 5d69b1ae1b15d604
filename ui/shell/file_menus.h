#pragma once

#include "app/window/settings.h"
#include "app/workspace/workspace.h"

class QMenu;

namespace slicewise {

// What the menus need to know of the window.
struct WindowState {
    std::function<View()> view;
    std::function<QImage()> picture; // Of the view.
};

// Returns its Export menu, which starts with the result. The settings get the recent files.
QMenu* addFileItems(QMenu* menu, Workspace& workspace, Settings& settings,
                    const WindowState& window);
void addEditItems(QMenu* menu, Workspace& workspace, const WindowState& window);

} // namespace slicewise
