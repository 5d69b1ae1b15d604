#include "ui/compare/time_plot_layout.h"

#include "ui/widgets/round_number.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slicewise {
namespace {

constexpr double binSeconds = 0.05;

// The median of each short stretch of time. A line through every slot would be a smear.
std::vector<SlotSample> binned(const std::vector<SlotSample>& history)
{
    std::vector<SlotSample> bins;
    std::vector<double> times;
    for (std::size_t i = 0; i < history.size(); ++i) {
        times.push_back(history[i].secondsPerSlice);
        if (i + 1 == history.size()
            || std::floor(history[i + 1].at / binSeconds) != std::floor(history[i].at / binSeconds))
            bins.push_back({history[i].at, estimateMedian(std::exchange(times, {})).median});
    }
    return bins;
}

// The middle 80%.
std::pair<double, double> spreadOf(std::vector<SlotSample> history)
{
    if (history.empty())
        return {};
    std::ranges::sort(history, {}, &SlotSample::secondsPerSlice);
    const std::size_t tenth = history.size() / 10;
    return {history[tenth].secondsPerSlice, history[history.size() - 1 - tenth].secondsPerSlice};
}

} // namespace

TimePlotLayout layOutTimePlot(const Comparison& comparison, const QRectF& area)
{
    // Scaled to the medians, so that one hiccup does not flatten everything else.
    double tallest = 0;
    for (const LaneResult& lane : comparison.lanes)
        tallest = std::max(tallest, 1.3 * lane.wall.median / comparison.slices);
    TimePlotLayout layout;
    layout.seconds = std::clamp(std::ceil(comparison.elapsed), 1.0, historySeconds);
    if (tallest == 0)
        return layout;
    const double spacing = roundNumberAbove(tallest / 4);
    const auto intervals = static_cast<int>(std::ceil(tallest / spacing));
    const auto yOf = [&](double seconds) {
        return area.bottom() - area.height() * std::min(1.0, seconds / (intervals * spacing));
    };
    for (int i = 0; i <= intervals; ++i)
        layout.ticks.push_back({yOf(i * spacing), i * spacing});

    for (const LaneResult& lane : comparison.lanes) {
        const auto [low, high] = spreadOf(lane.history);
        layout.spreads.push_back(
            {low, high, {QPointF(area.left(), yOf(high)), QPointF(area.right(), yOf(low))}});
        QPolygonF& line = layout.lines.emplace_back();
        for (const SlotSample& sample : binned(lane.history)) {
            if (const double age = (comparison.elapsed - sample.at) / layout.seconds; age <= 1)
                line.append({area.right() - age * area.width(), yOf(sample.secondsPerSlice)});
        }
    }
    return layout;
}

} // namespace slicewise
