#include "gpu/lab/verdict.h"

#include <fmt/core.h>

#include <numeric>

namespace slicewise {
namespace {

// Samples taken close together are not independent, so intervals alone would find winners in drift.
constexpr double leastRatio = 1.03;

bool isClearlyFaster(const LaneResult& fast, const LaneResult& slow)
{
    return fast.wall.high < slow.wall.low && fast.wall.median * leastRatio < slow.wall.median;
}

std::string ratioText(const LaneResult& fast, const LaneResult& slow)
{
    const double ratio = slow.wall.median / fast.wall.median;
    return fmt::format("{:.{}f}x", ratio, ratio < 2 ? 2 : ratio < 100 ? 1 : 0);
}

double percentOf(const LaneResult& lane, std::initializer_list<Phase> phases)
{
    double seconds = 0;
    for (const Phase phase : phases)
        seconds += lane.phases[phase];
    return 100 * seconds / lane.phases.total();
}

std::string largestCost(const LaneResult& lane)
{
    const double memory = percentOf(lane, {Phase::Allocate, Phase::Free});
    const double copies = percentOf(lane, {Phase::Upload, Phase::Download});
    const double compute = percentOf(lane, {Phase::Compute});
    if (memory >= std::max(copies, compute))
        return fmt::format("allocating and freeing take {:.0f}% of each slice", memory);
    if (copies >= compute)
        return fmt::format("copies take {:.0f}% of each slice", copies);
    return fmt::format("computing takes {:.0f}% of each slice", compute);
}

std::string adviceOnLoser(const LaneResult& winner, const LaneResult& loser)
{
    const Strategy& better = winner.strategy;
    const Strategy& worse = loser.strategy;
    if (worse.allocation == Allocation::EveryIteration && better.allocation == Allocation::Once) {
        const double share = percentOf(loser, {Phase::Allocate, Phase::Free});
        const double saved = 100 * (1 - winner.wall.median / loser.wall.median);
        const bool alsoFuses = better.fused && !worse.fused;
        // On a CPU the cost of new memory falls on whoever first writes to it.
        const char* rest =
            !alsoFuses && share < saved / 2 ? ", and new memory is slower to use" : "";
        return fmt::format("Allocating and freeing take {:.0f}% of each slice{}. Allocate once{}.",
                           share, rest, alsoFuses ? ", then fuse the steps" : "");
    }
    if (better.fused && !worse.fused) {
        return fmt::format("One step and one slice at a time, {}. Fuse the steps and batch slices.",
                           largestCost(loser));
    }
    return fmt::format("In the slower lane, {}.", largestCost(loser));
}

std::string adviceOnTie(const LaneResult& one, const LaneResult& other)
{
    const LaneResult& allocating =
        one.strategy.allocation == Allocation::EveryIteration ? one : other;
    const bool isCheap = percentOf(allocating, {Phase::Allocate, Phase::Free}) < 5;
    if (one.strategy.allocation != other.strategy.allocation && isCheap)
        return fmt::format("Allocation is not your problem: {}.", largestCost(allocating));
    return fmt::format("In these runs, {}.", largestCost(allocating));
}

} // namespace

Verdict judge(const Comparison& comparison)
{
    const std::vector<LaneResult>& lanes = comparison.lanes;
    Verdict verdict;
    if (lanes.empty() || std::ranges::any_of(lanes, [](auto& l) { return l.digest.empty(); })) {
        verdict.headline = "Measuring...";
        return verdict;
    }
    verdict.identical =
        std::ranges::all_of(lanes, [&](auto& lane) { return lane.digest == lanes[0].digest; });
    const std::string sameness = verdict.identical
                                     ? "Results are identical."
                                     : "Results DIFFER, which is a fault in slicewise.";
    if (!comparison.isComplete()) {
        verdict.headline = "Measuring... " + sameness;
        return verdict;
    }
    if (lanes.size() == 1) {
        verdict.winner = 0;
        verdict.headline = "One strategy ran, so there is nothing to compare.";
        verdict.advice = fmt::format("In it, {}.", largestCost(lanes[0]));
        return verdict;
    }

    std::vector<std::size_t> order(lanes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return lanes[i].wall.median; });
    const LaneResult& best = lanes[order[0]];
    const LaneResult& second = lanes[order[1]];
    const LaneResult& worst = lanes[order.back()];
    const bool hasMore = lanes.size() > 2;
    if (isClearlyFaster(best, second)) {
        verdict.winner = order[0];
        verdict.headline =
            fmt::format("{} is {} faster{}. {}", best.strategy.title, ratioText(best, worst),
                        hasMore ? " than the slowest" : "", sameness);
    } else {
        verdict.headline = fmt::format("No measurable difference{}. {}",
                                       hasMore ? " between the best two" : "", sameness);
    }
    verdict.advice =
        isClearlyFaster(best, worst) ? adviceOnLoser(best, worst) : adviceOnTie(best, second);
    return verdict;
}

} // namespace slicewise
