#pragma once

#include "app/explore/explore_report.h"
#include "ui/canvas/picture_renderer.h"

#include <QRectF>

class QFontMetrics;
class QPainter;

namespace slicewise {

// The size, in the widget's pixels, below which a plane's pixel has no room for its values.
QSizeF leastPixelForValues(const QFontMetrics& font, const Shape& shape);

// Writes each value of the patch into its pixel. The place is that of the whole plane.
void drawValues(QPainter& painter, const Patch& patch, const Frame& frame,
                const PictureStyle& style, const QRectF& place, const QTransform& toWidget);

} // namespace slicewise
