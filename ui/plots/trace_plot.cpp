#include "ui/plots/trace_plot.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/round_number.h"

#include <QMouseEvent>
#include <QPainter>

namespace slicewise {

TracePlot::TracePlot(const char* name, const QString& title, int marginDigits)
    : Plot(name, title), m_marginDigits(marginDigits)
{
    setCursor(Qt::OpenHandCursor);
}

TimeAxis TracePlot::axis() const
{
    return {m_start, m_length, place().left(), place().width()};
}

void TracePlot::refresh()
{
    if (m_isHeld || !isVisible())
        return;
    Scene scene = m_source();
    m_notice = scene.notice;
    update();
    if (scene.lanes == m_lanes && m_start == scene.start)
        return;
    m_lanes = std::move(scene.lanes);
    lanesChanged();
    showStretch(scene.start, scene.length);
}

void TracePlot::holdAt(double start)
{
    m_isHeld = true;
    showStretch(start, m_length);
}

void TracePlot::showStretch(double start, double length)
{
    constexpr double shortest = 1e-6;
    double longest = shortest;
    for (const TracedLane& lane : m_lanes)
        longest = std::max(longest, lane.trace->seconds);
    m_length = std::clamp(length, shortest, longest);
    m_start = std::clamp(start, 0.0, longest - m_length);
    update();
}

bool TracePlot::drawFrame(QPainter& painter) const
{
    if (m_lanes.empty()) {
        drawNotice(painter, m_notice);
        return false;
    }
    // Marks count from the first one, since three digits cannot tell late ones apart.
    const double spacing = roundNumberAbove(m_length * 110 / std::max(place().width(), 110.0));
    const double first = std::ceil(m_start / spacing) * spacing;
    for (int i = 0; first + i * spacing <= m_start + m_length; ++i) {
        const std::string label = i == 0 || first == 0 ? durationText(first + i * spacing)
                                                       : "+" + durationText(i * spacing);
        drawMark(painter, place(), axis().toPixel(first + i * spacing), qt(label));
    }
    return true;
}

void TracePlot::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void TracePlot::wheelEvent(QWheelEvent* event)
{
    constexpr double oneNotch = 120;
    const double anchor = axis().toTime(event->position().x());
    const double factor = std::pow(1.5, -event->angleDelta().y() / oneNotch);
    m_isHeld = !m_lanes.empty();
    showStretch(anchor - (anchor - m_start) * factor, m_length * factor);
}

void TracePlot::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position().x();
}

void TracePlot::mouseMoveEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    m_isHeld = !m_lanes.empty();
    showStretch(m_start + axis().toTime(std::exchange(m_dragFrom, x)) - axis().toTime(x), m_length);
}

void TracePlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    m_isHeld = false;
    m_lanes.clear();
    refresh();
}

} // namespace slicewise
