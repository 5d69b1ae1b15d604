#include "gpu/lab/verdict.h"

#include "gpu/lab/advice.h"
#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <cmath>

namespace slicewise {
namespace {

using Figure = Estimate LaneResult::*;

RankedLanes rankedBy(Figure figure, const Comparison& comparison)
{
    RankedLanes lanes;
    for (const LaneResult& lane : comparison.lanes) {
        if (lane.runs())
            lanes.push_back(&lane);
    }
    std::ranges::stable_sort(lanes, {},
                             [figure](const LaneResult* lane) { return (lane->*figure).median; });
    return lanes;
}

std::optional<std::size_t> winnerBy(Figure figure, const Comparison& comparison)
{
    const RankedLanes lanes = rankedBy(figure, comparison);
    const bool beatsAll = std::all_of(lanes.begin() + 1, lanes.end(), [&](const LaneResult* other) {
        return isClearlyLess(lanes[0]->*figure, other->*figure);
    });
    return beatsAll ? std::optional<std::size_t>(lanes[0] - comparison.lanes.data()) : std::nullopt;
}

std::string leadText(Figure figure, const LaneResult& fast, const LaneResult& slow)
{
    return ratioText((slow.*figure).median / (fast.*figure).median);
}

std::string headlineOf(const RankedLanes& lanes)
{
    const LaneResult& best = *lanes.front();
    const LaneResult& slowest = *lanes.back();
    if (isClearlyLess(best.once, slowest.once)) {
        return fmt::format("{} is {} faster than {}, once through.", best.strategy.name,
                           leadText(&LaneResult::once, best, slowest), slowest.strategy.name);
    }
    return areClose(best.once, slowest.once) ? "No measurable difference, once through."
                                             : "Too noisy to tell.";
}

// What the headline leaves open about once through: the runner-up, or the medians behind the noise.
std::string onceText(const RankedLanes& lanes)
{
    const LaneResult& best = *lanes[0];
    const LaneResult& second = *lanes[1];
    if (isClearlyLess(best.once, second.once))
        return lanes.size() > 2 ? fmt::format("It leads {} by {}. ", second.strategy.name,
                                              leadText(&LaneResult::once, best, second))
                                : "";
    if (isClearlyLess(best.once, lanes.back()->once)) {
        return fmt::format("{} is {}. ", second.strategy.name,
                           areClose(best.once, second.once) ? "as fast" : "too near it to tell");
    }
    if (areClose(best.once, lanes.back()->once))
        return {};
    return fmt::format("The medians are {} and {}, but their intervals are wide. ",
                       durationText(best.once.median), durationText(lanes.back()->once.median));
}

std::string repeatedText(const RankedLanes& lanes, const Comparison& comparison)
{
    const LaneResult& best = *rankedBy(&LaneResult::wall, comparison).front();
    const LaneResult& other = &best == lanes.back() ? *lanes.front() : *lanes.back();
    if (!isClearlyLess(best.wall, other.wall))
        return areClose(best.wall, other.wall) ? "Repeated passes do not differ."
                                               : "Repeated passes show no clear lead.";
    const bool isAsHeadline = &best == lanes.front() && isClearlyLess(best.once, other.once);
    return fmt::format("Over repeated passes, without set-up, {} is {} faster{}.",
                       best.strategy.name, leadText(&LaneResult::wall, best, other),
                       isAsHeadline ? "" : " than " + other.strategy.name);
}

std::string memoryText(const LaneResult& best, const LaneResult& slowest)
{
    const std::string own = bytesText(best.peakBytes);
    const std::string other = bytesText(slowest.peakBytes);
    if (own == other)
        return "Both take " + own + " of memory.";
    const double ratio =
        double(best.peakBytes) / double(std::max<std::size_t>(slowest.peakBytes, 1));
    return fmt::format("Memory: {} for {}{}, and {} for {}.", own, best.strategy.name,
                       ratio >= 2 ? ", or " + ratioText(ratio) + " as much" : "", other,
                       slowest.strategy.name);
}

} // namespace

std::string Verdict::text() const
{
    std::string all = headline;
    for (const std::string* part : {&beside, &advice, &caveats})
        all += (part->empty() ? "" : " ") + *part;
    return all;
}

bool isTooNoisy(const Comparison& comparison)
{
    return std::ranges::any_of(
        std::array{&LaneResult::once, &LaneResult::wall}, [&](Figure figure) {
            const RankedLanes lanes = rankedBy(figure, comparison);
            return lanes.size() > 1 && !isClearlyLess(lanes[0]->*figure, lanes[1]->*figure)
                   && !areClose(lanes[0]->*figure, lanes[1]->*figure);
        });
}

Verdict judge(const Comparison& comparison)
{
    if (comparison.verdict)
        return *comparison.verdict;
    const RankedLanes lanes = rankedBy(&LaneResult::once, comparison);
    Verdict verdict;
    if (lanes.empty() || std::ranges::any_of(lanes, [](auto* l) { return l->digest.empty(); })) {
        verdict.headline = "Measuring...";
        return verdict;
    }
    verdict.identical =
        std::ranges::all_of(lanes, [&](auto* lane) { return lane->digest == lanes[0]->digest; });
    const std::string sameness = verdict.identical
                                     ? " Results are identical."
                                     : " Results DIFFER, which is a fault in slicewise.";
    if (!comparison.isComplete()) {
        verdict.headline = "Measuring..." + sameness;
        return verdict;
    }
    verdict.caveats = caveatsOn(lanes, comparison);
    if (!std::ranges::all_of(lanes, &LaneResult::isComplete)) {
        verdict.headline = "Too noisy to tell." + sameness;
        verdict.advice = fmt::format(
            "The time was up before each lane had {} samples. Give it more with --seconds.",
            leastSamples);
        return verdict;
    }
    verdict.winner = winnerBy(&LaneResult::wall, comparison);
    verdict.winnerOnce = winnerBy(&LaneResult::once, comparison);
    verdict.advice = adviceOn(lanes, comparison);
    if (lanes.size() == 1) {
        verdict.headline = "One strategy ran, so there is nothing to compare.";
        return verdict;
    }
    verdict.headline = headlineOf(lanes) + sameness;
    verdict.beside = onceText(lanes) + repeatedText(lanes, comparison) + " "
                     + memoryText(*lanes.front(), *lanes.back());
    return verdict;
}

const LaneResult* baselineOf(std::span<const LaneResult> lanes)
{
    const LaneResult* baseline = nullptr;
    for (const LaneResult& lane : lanes) {
        if (lane.samples > 0 && lane.strategy == strategyNamed("per-iteration"))
            return &lane;
        if (lane.samples > 0 && (!baseline || lane.wall.median > baseline->wall.median))
            baseline = &lane;
    }
    return baseline;
}

std::optional<double> breakEvenSlices(const LaneResult& lane, const LaneResult& baseline,
                                      int slices)
{
    if (lane.samples == 0 || !isClearlyLess(lane.wall, baseline.wall))
        return std::nullopt;
    const double savedPerSlice = (baseline.wall.median - lane.wall.median) / slices;
    return std::ceil(std::max(0.0, lane.setupSeconds - baseline.setupSeconds) / savedPerSlice);
}

} // namespace slicewise
