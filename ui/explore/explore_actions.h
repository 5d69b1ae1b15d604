#pragma once

#include "app/workspace/workspace.h"

class QAction;
class QMenu;

namespace slicewise {

// Those that Explore also has buttons for.
struct ExploreActions {
    QAction* play = nullptr;
    QList<QAction*> arrangements;
    QList<QAction*> tools;
};

// Fills the Explore menu. Each of its items first calls showExplore.
ExploreActions addExploreItems(QMenu* menu, Workspace& workspace,
                               const std::function<void()>& showExplore);

} // namespace slicewise
