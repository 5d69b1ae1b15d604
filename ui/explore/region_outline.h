#pragma once

#include "app/explore/drawn_region.h"

#include <QPainterPath>

class QPainter;

namespace slicewise {

// The transform leads from the source's pixels to the painter's.
QPainterPath outlineOf(const DrawnRegion& region, const QTransform& fromSource);

// With its name, which stays in the box as long as the region reaches into that. A chosen region
// has handles.
void drawRegion(QPainter& painter, const DrawnRegion& region, const QTransform& fromSource,
                const QRectF& box, bool isChosen = false);

} // namespace slicewise
