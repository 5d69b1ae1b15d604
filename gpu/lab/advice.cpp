#include "gpu/lab/advice.h"

#include "gpu/lab/changes.h"
#include "gpu/lab/grids/grid_advice.h"
#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <cmath>

namespace slicewise {
namespace {

struct Cost {
    const char* subject;
    const char* verb;
    Phase first;
    Phase second;

    double secondsIn(const LaneResult& lane) const
    {
        return lane.phases[first] + (second == first ? 0 : lane.phases[second]);
    }
    double shareOf(const LaneResult& lane) const
    {
        const double whole = lane.phases.total() - lane.overlap;
        return whole > 0 ? std::min(1.0, secondsIn(lane) / whole) : 0;
    }
};

constexpr std::array costs{
    Cost{"allocating and freeing", "take", Phase::Allocate, Phase::Free},
    Cost{"copies", "take", Phase::Upload, Phase::Download},
    Cost{"computing", "takes", Phase::Compute, Phase::Compute},
    Cost{"waits and other overhead", "take", Phase::Other, Phase::Other},
};
constexpr const Cost& allocationCost = costs[0];

const Cost& largestCostOf(const LaneResult& lane)
{
    return *std::ranges::max_element(costs, {},
                                     [&](const Cost& cost) { return cost.secondsIn(lane); });
}

// A lane that adapts has streamed its input if it has uploaded any in a pass.
Strategy asRun(const LaneResult& lane)
{
    Strategy strategy = lane.strategy;
    if (strategy.input == Residence::DeviceIfItFits && lane.counts.bytesUploaded > 0)
        strategy.input = Residence::Host;
    return strategy;
}

struct Remedy {
    const LaneResult* lane = nullptr;
    std::vector<std::string> changes;
};

// It prefers a lane that wins once through, then one that lowers the largest cost, then few
// changes.
Remedy remedyFor(const LaneResult& slow, const RankedLanes& lanes, bool hasDevice)
{
    const Cost& largest = largestCostOf(slow);
    const auto rankOf = [&](const Remedy& remedy) {
        const bool lowersLargest = largest.secondsIn(*remedy.lane) < 0.75 * largest.secondsIn(slow);
        return std::tuple(!isClearlyLess(remedy.lane->once, slow.once), !lowersLargest,
                          remedy.changes.size(), remedy.lane->once.median);
    };
    Remedy best;
    for (const LaneResult* lane : lanes) {
        Remedy own{lane, changesBetween(asRun(slow), asRun(*lane), hasDevice)};
        const bool helps =
            isClearlyLess(lane->once, slow.once) || isClearlyLess(lane->wall, slow.wall);
        if (helps && !own.changes.empty() && (!best.lane || rankOf(own) < rankOf(best)))
            best = std::move(own);
    }
    return best;
}

// The costs that a saving comes from must add up to it. Where only the allocation differs, it may
// exceed what the timers saw, since fresh memory also slows the work that first uses it.
std::string sharesText(const LaneResult& slow, const Remedy& remedy)
{
    constexpr double rounding = 0.005;
    const double saved = remedy.lane ? 1 - remedy.lane->wall.median / slow.wall.median : 0;
    if (remedy.changes.size() == 1 && remedy.lane->strategy.allocation != slow.strategy.allocation
        && saved > allocationCost.shareOf(slow) + rounding
        && saved > largestCostOf(slow).shareOf(slow) / 2)
        return fmt::format(
            "allocating, freeing and the first use of new memory take {:.0f}% of each slice",
            100 * saved);
    std::array ranked = costs;
    std::ranges::stable_sort(ranked, std::greater(),
                             [&](const Cost& cost) { return cost.secondsIn(slow); });
    double named = ranked[0].shareOf(slow);
    std::string text =
        fmt::format("{} {} {:.0f}% of each slice", ranked[0].subject, ranked[0].verb, 100 * named);
    for (std::size_t i = 1; i < ranked.size() && named + rounding < saved; ++i) {
        text += fmt::format(", and {} {:.0f}%", ranked[i].subject, 100 * ranked[i].shareOf(slow));
        named += ranked[i].shareOf(slow);
    }
    return text;
}

std::string costText(const LaneResult& slow, const Remedy& remedy)
{
    const double setUp = std::min(1.0, slow.setupSeconds / slow.once.median);
    const bool isSetUpLargest = setUp > (1 - setUp) * largestCostOf(slow).shareOf(slow);
    return fmt::format("In {}, {}{}.", slow.strategy.name,
                       isSetUpLargest
                           ? fmt::format("set-up takes {:.0f}% of once through; then ", 100 * setUp)
                           : "",
                       sharesText(slow, remedy));
}

// In which pass a lane that is faster only over repeated passes has made up for its set-up.
std::string paybackText(const LaneResult& lane, const LaneResult& other)
{
    const double passes = 1
                          + std::ceil(std::max(0.0, lane.once.median - other.once.median)
                                      / (other.wall.median - lane.wall.median));
    return fmt::format("{} makes up for its set-up against {} in pass {}.", lane.strategy.name,
                       other.strategy.name,
                       countText(static_cast<std::uint64_t>(std::min(passes, 1e18))));
}

std::string remedyText(const LaneResult& slow, const Remedy& remedy, int slices)
{
    const LaneResult& fast = *remedy.lane;
    std::string change = fmt::format("{}", fmt::join(remedy.changes, ", "));
    if (remedy.changes.size() > 1)
        change.replace(change.rfind(", "), 2, " and ");
    change[0] = static_cast<char>(std::toupper(change[0]));
    const bool paysAtOnce = isClearlyLess(fast.once, slow.once);
    const double before = paysAtOnce ? slow.once.median : slow.wall.median;
    const double saving = before - (paysAtOnce ? fast.once.median : fast.wall.median);
    return fmt::format("{}, as {} does: that saves {} a slice ({:.0f}%){}.", change,
                       fast.strategy.name, durationText(saving / slices), 100 * saving / before,
                       paysAtOnce ? ", set-up included" : ", over repeated passes");
}

// Those tools never pay for cudaMalloc in a loop, so the gain over such a lane is not theirs.
std::string toolsText(const RankedLanes& lanes, const Comparison& comparison)
{
    const auto allocating =
        std::ranges::find_if(lanes.rbegin(), lanes.rend(), [](const LaneResult* lane) {
            return lane->strategy.allocation == Allocation::EveryIteration;
        });
    const std::string start =
        "PyTorch, CuPy and MATLAB pool their memory, so their users start from pool";
    const LaneResult* pool = nullptr;
    for (const auto* known : {&comparison.survey, &comparison.lanes}) {
        for (const LaneResult& lane : *known)
            pool = lane.strategy == strategyNamed("pool") && lane.runs() && lane.isComplete()
                       ? &lane
                       : pool;
    }
    if (!pool) {
        return allocating == lanes.rend()
                   ? start + "."
                   : fmt::format(
                       "{} and will not see the gain over {}, which calls cudaMalloc in its loop.",
                       start, (*allocating)->strategy.name);
    }
    const LaneResult& best = *lanes[0];
    if (best.strategy == pool->strategy)
        return start + ", and have this already.";
    if (isClearlyLess(best.once, pool->once))
        return fmt::format("{}: for them {} is {} faster.", start, best.strategy.name,
                           ratioText(pool->once.median / best.once.median));
    return fmt::format("{}: for them {} shows no clear gain once through.", start,
                       best.strategy.name);
}

} // namespace

std::string adviceOn(const RankedLanes& lanes, const Comparison& comparison)
{
    const bool isGpu = comparison.backend != "cpu";
    const LaneResult& slow = *lanes.back();
    const LaneResult& best = *lanes.front();
    if (!isGpu && slow.peakBytes == 0 && slow.phases[Phase::Compute] == 0)
        return "These lanes allocate and compute nothing, so there is nothing to gain. Add a step.";
    const Remedy remedy = remedyFor(slow, lanes, isGpu);
    std::string advice = costText(slow, remedy);
    // A window has no room for every lane of grids, so the others are in its survey.
    const bool hasSurvey = !comparison.survey.empty()
                           && std::ranges::all_of(comparison.survey, &LaneResult::isComplete);
    if (const std::string grids =
            adviceOnGrids(hasSurvey ? comparison.survey : comparison.lanes, isGpu);
        !grids.empty())
        return advice + " " + grids;
    if (isClearlyLess(slow.wall, best.wall) && isClearlyLess(best.once, slow.once))
        return advice + " " + paybackText(slow, best);
    if (remedy.lane)
        return advice + " " + remedyText(slow, remedy, comparison.slices);
    const bool isAllocationCheap =
        allocationCost.shareOf(slow) + allocationCost.shareOf(best) < 0.05;
    if (isGpu && isAllocationCheap && slow.strategy.allocation != best.strategy.allocation
        && areClose(slow.wall, best.wall))
        advice += " Allocation is not your problem.";
    return advice;
}

std::string caveatsOn(const RankedLanes& lanes, const Comparison& comparison)
{
    std::vector<std::string> caveats;
    if (comparison.backend == "cpu")
        caveats.emplace_back(
            "These are a CPU's figures and no answer for a GPU, where allocating costs far more.");
    else if (!lanes[0]->strategy.holdsGrids())
        caveats.push_back(toolsText(lanes, comparison));
    if (comparison.backend != "cpu" && comparison.usesFloat64)
        caveats.emplace_back("This recipe computes in float64, which costs a GeForce up to 64 "
                             "times as much as float32.");
    if (lanes[0]->onceSamples == 0)
        caveats.emplace_back(
            "Each set-up was timed only once, so the figures for once through are rough.");
    return fmt::format("{}", fmt::join(caveats, " "));
}

} // namespace slicewise
