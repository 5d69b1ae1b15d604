#include "ui/explore/region_outline.h"

#include "app/report/qt_text.h"

#include <QPainter>

namespace slicewise {

QPainterPath outlineOf(const DrawnRegion& region, const QTransform& fromSource)
{
    const QPolygonF points = fromSource.map(region.points);
    QPainterPath outline;
    if (region.kind == RegionKind::Rectangle)
        outline.addRect(points.boundingRect());
    else if (region.kind == RegionKind::Ellipse)
        outline.addEllipse(points.boundingRect());
    else
        outline.addPolygon(points);
    outline.closeSubpath();
    return outline;
}

void drawRegion(QPainter& painter, const DrawnRegion& region, const QTransform& fromSource,
                const QRectF& box, bool isChosen)
{
    const QPainterPath outline = outlineOf(region, fromSource);
    const QColor colour = isChosen ? QColor(Qt::white) : QColor(0xF0, 0xE4, 0x42);
    painter.strokePath(outline, QPen(QColor(0, 0, 0, 140), 3.5));
    painter.strokePath(outline, QPen(colour, 1.5));
    for (const QPointF point : isChosen ? fromSource.map(region.points) : QPolygonF())
        painter.fillRect(QRectF(point - QPointF(3, 3), QSizeF(6, 6)), colour);
    QPointF label = outline.boundingRect().topLeft() - QPointF(0, 5);
    if (outline.intersects(box)) {
        const QFontMetrics font = painter.fontMetrics();
        label = {
            std::max(box.left(),
                     std::min(label.x(), box.right() - font.horizontalAdvance(qt(region.name)))),
            std::max(label.y(), box.top() + font.ascent())};
    }
    painter.setPen(Qt::black);
    painter.drawText(label + QPointF(1, 1), qt(region.name));
    painter.setPen(colour);
    painter.drawText(label, qt(region.name));
}

} // namespace slicewise
