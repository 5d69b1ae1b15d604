#include "gpu/lab/verdict.h"

#include "gpu/lab/grid_advice.h"
#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <cmath>

namespace slicewise {
namespace {

// Samples taken close together are not independent, so intervals alone would find winners in drift.
constexpr double leastRatio = 1.03;

using Lanes = std::vector<const LaneResult*>;

std::string ratioText(const LaneResult& fast, const LaneResult& slow)
{
    const double ratio = slow.wall.median / fast.wall.median;
    return fmt::format("{:.{}f}x", ratio, ratio < 2 ? 2 : ratio < 100 ? 1 : 0);
}

std::string capitalised(std::string text)
{
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
}

double percentOf(const LaneResult& lane, std::initializer_list<Phase> phases)
{
    double seconds = 0;
    for (const Phase phase : phases)
        seconds += lane.phases[phase];
    return std::min(100.0, 100 * seconds / (lane.phases.total() - lane.overlap));
}

std::string largestCost(const LaneResult& lane)
{
    const std::pair<double, const char*> costs[] = {
        {percentOf(lane, {Phase::Allocate, Phase::Free}), "allocating and freeing take"},
        {percentOf(lane, {Phase::Upload, Phase::Download}), "copies take"},
        {percentOf(lane, {Phase::Compute}), "computing takes"},
        {percentOf(lane, {Phase::Other}), "waits and other overhead take"},
    };
    const auto [percent, cost] = *std::ranges::max_element(costs);
    return fmt::format("{} {:.0f}% of each slice", cost, percent);
}

std::string changeOfAllocation(Allocation from, Allocation to)
{
    if (to == Allocation::Once)
        return "allocate once";
    if (to == Allocation::EveryIteration)
        return "allocate on every slice";
    if (to == Allocation::Pool)
        return from == Allocation::DefaultPool ? "raise the pool's release threshold"
                                               : "allocate from a pool that keeps its memory";
    return "allocate from a default pool";
}

// What someone would do to get from one loop to the other.
std::vector<std::string> changesBetween(const Strategy& from, const Strategy& to, bool hasDevice)
{
    std::vector<std::string> changes;
    const auto note = [&](bool was, bool is, const char* toTrue, const char* toFalse) {
        if (was != is)
            changes.emplace_back(is ? toTrue : toFalse);
    };
    if (from.allocation != to.allocation)
        changes.push_back(changeOfAllocation(from.allocation, to.allocation));
    if (from.arrays != to.arrays) {
        constexpr std::array ways{"pass the planes through shared buffers",
                                  "give each plane arrays of its own",
                                  "put all arrays in one slab"};
        changes.emplace_back(ways.at(static_cast<std::size_t>(to.arrays)));
    }
    if (from.addressing != to.addressing) {
        constexpr std::array ways{"pass pointers as arguments", "launch each grid from a table",
                                  "launch all grids at once from a table"};
        changes.emplace_back(ways.at(static_cast<std::size_t>(to.addressing)));
    }
    note(from.downloads, to.downloads, "copy each result back", "leave results on the device");
    const bool wasResident = from.input != Residence::Host;
    const bool isResident = to.input != Residence::Host;
    if (hasDevice)
        note(wasResident, isResident, "keep the input on the device", "upload each slice");
    if (!isResident && !from.pinned && to.pinned && from.inFlight < to.inFlight) {
        changes.emplace_back("overlap copies from pinned memory");
    } else if (hasDevice) {
        if (!isResident || to.downloads) {
            note(from.pinned, to.pinned, "pin the host memory", "use ordinary host memory");
            note(from.inFlight > to.inFlight, from.inFlight < to.inFlight,
                 "keep more slices in flight", "keep fewer slices in flight");
        }
        note(from.waits, to.waits, "wait for each slice", "stop waiting for each slice");
    }
    if (!to.batched)
        note(from.graph, to.graph, "replay the loop as a graph", "launch without a graph");
    if (!from.fused && !from.batched && to.fused && to.batched) {
        changes.emplace_back("fuse the steps over batches of slices");
    } else {
        note(from.fused, to.fused, "fuse the steps", "keep the steps separate");
        note(from.batched, to.batched, "batch the slices", "launch slice by slice");
    }
    note(from.layout == Layout::Pitched, to.layout == Layout::Pitched, "pitch the rows",
         "pack the rows");
    return changes;
}

// Of the pairs of lanes that differ least, the one with the largest saving.
std::string adviceOnChange(const Lanes& lanes, const Comparison& comparison)
{
    const LaneResult* slow = nullptr;
    std::vector<std::string> changes;
    double saving = 0;
    for (const LaneResult* from : lanes) {
        for (const LaneResult* to : lanes) {
            const auto needed =
                changesBetween(from->strategy, to->strategy, comparison.backend != "cpu");
            const double saved = from->wall.median - to->wall.median;
            if (needed.empty() || !isClearlyFaster(*to, *from))
                continue;
            if (!slow || needed.size() < changes.size()
                || (needed.size() == changes.size() && saved > saving)) {
                slow = from;
                changes = needed;
                saving = saved;
            }
        }
    }
    if (!slow)
        return {};
    const std::string cost =
        lanes.size() > 2 ? fmt::format("In \"{}\", {}", slow->strategy.title, largestCost(*slow))
                         : capitalised(largestCost(*slow));
    return fmt::format("{}. {}: that saves {} a slice ({:.0f}%).", cost,
                       capitalised(fmt::format("{}", fmt::join(changes, " and "))),
                       durationText(saving / comparison.slices), 100 * saving / slow->wall.median);
}

std::string adviceOnTie(const LaneResult& one, const LaneResult& other)
{
    const LaneResult& allocating =
        one.strategy.allocation < other.strategy.allocation ? one : other;
    const bool isCheap = percentOf(allocating, {Phase::Allocate, Phase::Free}) < 5;
    if (one.strategy.allocation != other.strategy.allocation && isCheap)
        return fmt::format("Allocation is not your problem: {}.", largestCost(allocating));
    return fmt::format("In these runs, {}.", largestCost(allocating));
}

} // namespace

bool isClearlyFaster(const LaneResult& fast, const LaneResult& slow)
{
    return fast.wall.high < slow.wall.low && fast.wall.median * leastRatio < slow.wall.median;
}

Verdict judge(const Comparison& comparison)
{
    Lanes lanes;
    for (const LaneResult& lane : comparison.lanes) {
        if (lane.runs())
            lanes.push_back(&lane);
    }
    Verdict verdict;
    if (lanes.empty() || std::ranges::any_of(lanes, [](auto* l) { return l->digest.empty(); })) {
        verdict.headline = "Measuring...";
        return verdict;
    }
    verdict.identical =
        std::ranges::all_of(lanes, [&](auto* lane) { return lane->digest == lanes[0]->digest; });
    const std::string sameness = verdict.identical
                                     ? "Results are identical."
                                     : "Results DIFFER, which is a fault in slicewise.";
    if (!comparison.isComplete()) {
        verdict.headline = "Measuring... " + sameness;
        return verdict;
    }
    std::ranges::sort(lanes, {}, [](auto* lane) { return lane->wall.median; });
    const LaneResult& best = *lanes.front();
    if (lanes.size() == 1 || isClearlyFaster(best, *lanes[1]))
        verdict.winner = &best - comparison.lanes.data();
    if (lanes.size() == 1) {
        verdict.headline = "One strategy ran, so there is nothing to compare.";
        verdict.advice = fmt::format("In it, {}.", largestCost(best));
        return verdict;
    }

    const bool hasMore = lanes.size() > 2;
    if (verdict.winner) {
        verdict.headline = fmt::format("{} is {} faster{}. {}", best.strategy.title,
                                       ratioText(best, *lanes.back()),
                                       hasMore ? " than the slowest" : "", sameness);
    } else {
        verdict.headline = fmt::format("No measurable difference{}. {}",
                                       hasMore ? " between the best two" : "", sameness);
    }
    // A window has no room for every lane of grids, so the others are in its survey.
    const bool hasSurvey = !comparison.survey.empty()
                           && std::ranges::all_of(comparison.survey, &LaneResult::isComplete);
    verdict.advice = adviceOnGrids(hasSurvey ? comparison.survey : comparison.lanes);
    if (verdict.advice.empty())
        verdict.advice = adviceOnChange(lanes, comparison);
    if (verdict.advice.empty())
        verdict.advice = adviceOnTie(best, *lanes[1]);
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
    if (lane.samples == 0 || !isClearlyFaster(lane, baseline))
        return std::nullopt;
    const double savedPerSlice = (baseline.wall.median - lane.wall.median) / slices;
    return std::ceil(std::max(0.0, lane.setupSeconds - baseline.setupSeconds) / savedPerSlice);
}

} // namespace slicewise
