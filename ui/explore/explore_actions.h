#pragma once

#include "app/explore/explorer.h"

class QAction;
class QMenu;

namespace slicewise {

// The menu items that Explore also has buttons for.
struct ExploreActions {
    QAction* play = nullptr;
    QList<QAction*> arrangements;
    QList<QAction*> tools;
};

// Fills the Explore menu. Each of its items first calls showExplore.
ExploreActions addExploreItems(QMenu* menu, Explorer& explorer,
                               const std::function<void()>& showExplore);

} // namespace slicewise
