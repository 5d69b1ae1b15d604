#include "ui/compare/sweep_plot.h"

#include "app/report/figures.h"
#include "gpu/core/arithmetic.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {
namespace {

// The powers of ten that enclose all the times.
Range<int> decadesOf(const Sweep& sweep)
{
    Range<double> seconds{1e3, 1e-9};
    for (const SweepPoint& point : sweep.points) {
        for (const Estimate& time : point.perSlice) {
            if (time.median > 0)
                seconds = {std::min(seconds.low, time.median), std::max(seconds.high, time.median)};
        }
    }
    const auto low = static_cast<int>(std::floor(std::log10(seconds.low)));
    return {low, std::max(low + 1, static_cast<int>(std::ceil(std::log10(seconds.high))))};
}

// A strategy that is in a lane has that lane's colour.
std::vector<QColor> coloursOf(const Comparison& comparison)
{
    std::vector<QColor> colours;
    const std::vector<LaneResult>& lanes = comparison.lanes;
    auto spare = static_cast<int>(lanes.size());
    for (const Strategy& strategy : comparison.sweep.strategies) {
        const auto lane = std::ranges::find(lanes, strategy, &LaneResult::strategy);
        colours.push_back(
            laneColour(lane == lanes.end() ? spare++ : static_cast<int>(lane - lanes.begin())));
    }
    return colours;
}

} // namespace

SweepPlot::SweepPlot(const Racer& racer) : RacePlot(racer, "sweepPlot", tr("Plot of the sweep"))
{
    setToolTip(tr("The strip along the bottom has the colour of each clear winner"));
}

void SweepPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Sweep& sweep = comparison().sweep;
    if (sweep.points.empty()) {
        drawAbsence(painter, tr("This recording has no sweep. compare --sweep makes one."));
        return;
    }
    constexpr double strip = 4;
    const std::vector<QColor> colours = coloursOf(comparison());
    const QRectF place = area();
    const Range<int> decades = decadesOf(sweep);
    const double first = std::log(sweep.points.front().at);
    const double reach = std::max(std::log(sweep.points.back().at) - first, 1.0);
    const double inset = place.width() / 24;
    const auto xOf = [&](int at) {
        return place.left() + inset + (place.width() - 2 * inset) * (std::log(at) - first) / reach;
    };
    const auto yOf = [&](double seconds) {
        return place.bottom() - strip
               - (place.height() - strip) * (std::log10(seconds) - decades.low)
                     / (decades.high - decades.low);
    };
    for (int decade = decades.low; decade <= decades.high; ++decade)
        drawLevel(painter, place, yOf(std::pow(10.0, decade)),
                  qt(durationText(std::pow(10.0, decade))));
    for (const SweepPoint& point : sweep.points) {
        const std::string label = sweep.axis == SweepAxis::OutputSize
                                      ? countText(point.at) + " px"
                                      : countText(point.at, "slice");
        drawMark(painter, place, xOf(point.at), qt(label));
        if (point.winner)
            painter.fillRect(
                QRectF(xOf(point.at) - inset, place.bottom() - strip + 1, 2 * inset, strip),
                colours[*point.winner]);
    }

    std::vector<Key> keys;
    painter.setRenderHint(QPainter::Antialiasing);
    for (int i = 0; i < std::ssize(sweep.strategies); ++i) {
        QPolygonF line;
        painter.setPen(QPen(colours[i], 1.6));
        painter.setBrush(colours[i]);
        for (const SweepPoint& point : sweep.points) {
            if (const Estimate& time = point.perSlice[i];
                time.low > 0 && time.median > 0 && time.high > 0) {
                line.append({xOf(point.at), yOf(time.median)});
                painter.drawLine(
                    QLineF(line.back().x(), yOf(time.low), line.back().x(), yOf(time.high)));
                painter.drawEllipse(line.back(), 2, 2);
            }
        }
        painter.drawPolyline(line);
        if (!line.isEmpty())
            keys.push_back({colours[i], qt(sweep.strategies[i].name)});
    }
    drawLegend(painter, keys);
}

QString describeWinners(const Sweep& sweep)
{
    QStringList parts;
    for (auto point = sweep.points.begin(); point != sweep.points.end();) {
        const auto next = std::find_if(point, sweep.points.end(),
                                       [&](auto& other) { return other.winner != point->winner; });
        const QString who =
            point->winner ? SweepPlot::tr("%1 wins").arg(qt(sweep.strategies[*point->winner].name))
                          : SweepPlot::tr("No clear winner");
        const QString from = qt(countText(point->at));
        parts << (next - point == 1 ? SweepPlot::tr("%1 at %2.").arg(who, from)
                                    : SweepPlot::tr("%1 from %2 to %3.")
                                          .arg(who, from, qt(countText((next - 1)->at))));
        point = next;
    }
    return parts.join(' ');
}

} // namespace slicewise
