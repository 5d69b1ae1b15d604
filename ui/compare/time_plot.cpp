#include "ui/compare/time_plot.h"

#include "app/report/figures.h"
#include "ui/compare/time_plot_layout.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

TimePlot::TimePlot(const Racer& racer) : RacePlot(racer, "timePlot", tr("Plot of time per slice"))
{
    setToolTip(tr("Each band holds the middle 80% of a lane's slots"));
}

void TimePlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF place = area();
    const TimePlotLayout layout = layOutTimePlot(comparison(), place);
    if (std::ranges::all_of(layout.lines, &QPolygonF::isEmpty)) {
        drawAbsence(painter, tr("This recording has no plots. compare --save writes them."));
        return;
    }
    for (const TimePlotLayout::Tick& tick : layout.ticks)
        drawLevel(painter, place, tick.y, qt(durationText(tick.seconds)));
    drawMark(painter, place, place.left(), tr("%1 s ago").arg(layout.seconds, 0, 'g', 2));
    drawMark(painter, place, place.right(), isRecording() ? tr("end") : tr("now"));

    std::vector<Key> keys;
    for (int lane = 0; lane < std::ssize(layout.lines); ++lane) {
        const QPolygonF& points = layout.lines[lane];
        if (points.isEmpty())
            continue;
        const TimePlotLayout::Spread& spread = layout.spreads[lane];
        keys.push_back({laneColour(lane),
                        tr("%1: %2 to %3")
                            .arg(qt(comparison().lanes[lane].strategy.name),
                                 qt(durationText(spread.low)), qt(durationText(spread.high)))});
        QColor faint = laneColour(lane);
        faint.setAlpha(45);
        painter.fillRect(spread.band, faint);
        // Segment by segment: Qt takes far longer to outline one long antialiased line.
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(laneColour(lane), 1.6, Qt::SolidLine, Qt::RoundCap));
        for (int i = 1; i < points.size(); ++i)
            painter.drawLine(points[i - 1], points[i]);
    }
    drawLegend(painter, keys);
}

} // namespace slicewise
