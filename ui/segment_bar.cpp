#include "ui/segment_bar.h"

#include "ui/theme.h"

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

void SegmentBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), trackColour);
    double left = 0;
    for (const Segment& segment : m_segments) {
        const double length = segment.fraction * width();
        painter.fillRect(QRectF(left, 0, length, height()), segment.colour);
        left += length;
    }
}

} // namespace slicewise
