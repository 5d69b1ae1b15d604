#include "ui/plots/memory_plot.h"

#include "app/report/figures.h"
#include "gpu/core/arithmetic.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {
namespace {

// Changes that fall within one pixel become one upright line.
template <class ToY>
QList<QLineF> staircase(const std::vector<MemoryChange>& changes, double end, const TimeAxis& axis,
                        ToY toY)
{
    QList<QLineF> lines;
    const double last = std::min(end, axis.start + axis.length);
    if (last <= axis.start)
        return lines;
    auto change = std::ranges::upper_bound(changes, axis.start, {}, &MemoryChange::at);
    QPointF at(axis.left, toY(change == changes.begin() ? 0 : (change - 1)->bytes));
    while (change != changes.end() && change->at <= last) {
        const double x = axis.toPixel(change->at);
        lines.append({at, {x, at.y()}});
        Range<double> reach{at.y(), at.y()};
        do {
            at = {x, toY(change->bytes)};
            reach = {std::min(reach.low, at.y()), std::max(reach.high, at.y())};
        } while (++change != changes.end() && axis.toPixel(change->at) < x + 1);
        lines.append({x, reach.low, x, reach.high});
    }
    lines.append({at, {axis.toPixel(last), at.y()}});
    return lines;
}

} // namespace

MemoryPlot::MemoryPlot() : TracePlot("memoryPlot", tr("Plot of memory over time"), 9)
{
    setToolTip(tr("Bytes in use through one pass. The wheel zooms, and a drag pans."));
}

void MemoryPlot::lanesChanged()
{
    m_changes.clear();
    for (const TracedLane& lane : lanes())
        m_changes.push_back(memoryOverTime(*lane.trace));
}

void MemoryPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!drawFrame(painter))
        return;
    // A band for each lane, on its own scale: a batch can be a hundred times a slice.
    std::vector<Key> keys;
    const QRectF area = place();
    const double band = area.height() / static_cast<double>(m_changes.size());
    for (std::size_t i = 0; i < m_changes.size(); ++i) {
        const TracedLane& lane = lanes()[i];
        const std::uint64_t peak = std::ranges::max(m_changes[i], {}, &MemoryChange::bytes).bytes;
        const double floor = area.top() + band * static_cast<double>(i + 1);
        const auto toY = [&](std::uint64_t bytes) {
            return floor
                   - 0.75 * band * static_cast<double>(bytes)
                         / std::max(1.0, static_cast<double>(peak));
        };
        keys.push_back(
            {laneColour(lane.index), tr("%1: peak %2").arg(lane.title, qt(bytesText(peak)))});
        drawLevel(painter, area, toY(peak), qt(bytesText(peak)));
        drawLevel(painter, area, floor, band > 3 * fontMetrics().height() ? "0" : "");
        painter.setPen(QPen(laneColour(lane.index), 2));
        painter.drawLines(staircase(m_changes[i], lane.trace->seconds, axis(), toY));
    }
    drawLegend(painter, keys);
}

} // namespace slicewise
