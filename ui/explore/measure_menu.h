#pragma once

#include "app/explore/region_measurer.h"
#include "ui/canvas/viewport.h"

class QAction;
class QMenu;

namespace slicewise {

struct MeasureActions {
    QList<QAction*> tools;     // One for each shape.
    QList<QAction*> ofRegions; // What can be done with them.
};

MeasureActions addMeasureItems(QMenu* menu, Explorer& explorer, const RegionMeasurer& measurer,
                               Viewport& viewport, const std::function<void()>& showExplore);

} // namespace slicewise
