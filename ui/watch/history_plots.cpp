#include "ui/watch/history_plots.h"

#include "gpu/lab/units.h"
#include "ui/watch/iteration_layout.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/round_number.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

HistoryPlot::HistoryPlot(const WatchController& controller, const char* name, const QString& title)
    : Plot(name, title), m_controller(controller)
{
    connect(&controller, &WatchController::reported, this, qOverload<>(&QWidget::update));
}

const watch::ProcessReport* HistoryPlot::process() const
{
    const watch::WatchReport* report = m_controller.report();
    return report && !report->processes.empty() && !report->processes.front().bins.empty()
               ? &report->processes.front()
               : nullptr;
}

double HistoryPlot::xOfBin(std::size_t bin) const
{
    const double share = static_cast<double>(bin) / static_cast<double>(process()->bins.size());
    return std::round(place().left() + share * place().width());
}

void HistoryPlot::drawTimeMarks(QPainter& painter) const
{
    const double seconds = process()->binSeconds * static_cast<double>(process()->bins.size());
    drawMark(painter, place(), place().left(), "0");
    drawMark(painter, place(), place().right(), qt(durationText(seconds)));
}

IterationPlot::IterationPlot(const WatchController& controller)
    : HistoryPlot(controller, "iterationPlot", tr("Plot of time per iteration"))
{
    setToolTip(
        plainToolTip(tr("The time of one iteration through the run. Other is time in which the "
                        "GPU was idle and the host was neither allocating nor freeing.")));
}

void IterationPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const IterationLayout layout = process() ? layOutIterations(*process()) : IterationLayout();
    if (layout.columns.empty())
        return drawNotice(painter, tr("The time of each iteration appears once there is a loop."));
    const QRectF area = place();
    const double top = roundNumberAbove(layout.usualMost);
    drawPhaseLegend(painter, tr("other"));
    drawLevel(painter, area, area.top(), qt(durationText(top)));
    drawLevel(painter, area, area.bottom(), "0");
    drawTimeMarks(painter);
    painter.drawText(QRectF(area.left(), 0, area.width(), height()),
                     Qt::AlignHCenter | Qt::AlignBottom, tr("Time per iteration, through the run"));
    painter.setClipRect(area);
    for (const IterationLayout::Column& column : layout.columns) {
        const double left = xOfBin(column.firstBin);
        double bottom = area.bottom();
        for (const auto& phase : phaseNames.entries) {
            const double height = area.height() * std::min(1.0, column.seconds[phase.value] / top);
            bottom -= height;
            painter.fillRect(QRectF(left, bottom, xOfBin(column.endBin) - left, height),
                             phaseColour(phase.value));
        }
    }
}

HeldMemoryPlot::HeldMemoryPlot(const WatchController& controller)
    : HistoryPlot(controller, "heldMemoryPlot", tr("Plot of memory in use"))
{
    setToolTip(tr("The most device memory that the program held at each time"));
}

void HeldMemoryPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!process())
        return drawNotice(painter, tr("Memory in use appears once CUDA has started."));
    const auto& bins = process()->bins;
    const std::uint64_t peak =
        std::ranges::max(bins, {}, &watch::ProcessReport::Bin::mostBytes).mostBytes;
    const QRectF area = place();
    drawLegend(painter,
               {{accentColour(), tr("GPU memory in use: peak %1").arg(qt(bytesText(peak)))}});
    drawLevel(painter, area, area.top(), qt(bytesText(peak)));
    drawLevel(painter, area, area.bottom(), "0");
    drawTimeMarks(painter);
    QColor faint = accentColour();
    faint.setAlpha(60);
    for (std::size_t i = 0; i < bins.size() && peak > 0; ++i) {
        const double height =
            area.height() * static_cast<double>(bins[i].mostBytes) / static_cast<double>(peak);
        const QRectF column(xOfBin(i), area.bottom() - height, xOfBin(i + 1) - xOfBin(i), height);
        painter.fillRect(column, faint);
        painter.fillRect(QRectF(column.topLeft(), QSizeF(column.width(), 2)), accentColour());
    }
}

} // namespace slicewise
