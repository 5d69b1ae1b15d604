#include "ui/widgets/segment_bar.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

SegmentBar::SegmentBar(int thickness)
{
    setFixedHeight(thickness);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void SegmentBar::setSegments(std::vector<Segment> segments)
{
    m_segments = std::move(segments);
    update();
}

void SegmentBar::setHatched(double fraction)
{
    m_hatched = fraction;
    update();
}

void SegmentBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), trackColour());
    double left = 0;
    for (const Segment& segment : m_segments) {
        const double length = segment.fraction * width();
        painter.fillRect(QRectF(left, 0, length, height()), segment.colour);
        left += length;
    }
    const double hatched = m_hatched * width();
    painter.fillRect(QRectF(left - hatched, 0, hatched, height()),
                     QBrush(Qt::black, Qt::BDiagPattern));
}

} // namespace slicewise
