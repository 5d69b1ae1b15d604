#include "app/compare/recording.h"

#include "app/workspace/opened.h"
#include "gpu/core/error.h"
#include "gpu/lab/verdict.h"

#include <set>
#include <utility>

namespace slicewise {
namespace {

// The lanes that the verdict names stay in sight, and the rest are spread over the ladder.
void keepFewLanes(Comparison& comparison, std::size_t most)
{
    const std::vector<LaneResult> all = std::exchange(comparison.lanes, {});
    comparison.survey = all;
    std::vector<std::size_t> ran;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].runs())
            ran.push_back(i);
    }
    Verdict& verdict = *comparison.verdict;
    const auto [best, slowest] =
        std::ranges::minmax(ran, {}, [&](std::size_t i) { return all[i].once.median; });
    std::set<std::size_t> kept{best, slowest, verdict.winner.value_or(best),
                               verdict.winnerOnce.value_or(best)};
    for (const std::size_t stride : {2, 1}) {
        for (std::size_t i = stride - 1; i < ran.size() && kept.size() < most; i += stride)
            kept.insert(ran[i]);
    }
    for (const std::size_t i : kept)
        comparison.lanes.push_back(all[i]);
    for (std::optional<std::size_t>* lane : {&verdict.winner, &verdict.winnerOnce}) {
        if (*lane)
            *lane = std::distance(kept.begin(), kept.find(**lane));
    }
}

} // namespace

Recording::Recording(Comparison saved, std::size_t laneCount) : comparison(std::move(saved))
{
    comparison.verdict = judge(comparison);
    if (comparison.lanes.size() > laneCount)
        keepFewLanes(comparison, laneCount);
    try {
        stack = openStack(comparison.input);
        const StackInfo& found = stack->source->info();
        if (comparison.stack && found.shape != comparison.stack->shape) {
            stack.reset();
            throw InputError("The file of that name has another size or type.");
        }
    } catch (const std::exception& error) {
        whyNoPictures =
            std::string("The recording has no pictures without its input. ") + messageOf(error);
    }
}

bool Recording::show(const std::vector<Strategy>& wanted)
{
    if (!std::ranges::all_of(
            wanted, [this](const Strategy& strategy) { return find(strategy) != nullptr; }))
        return false;
    std::vector<LaneResult> lanes;
    lanes.reserve(wanted.size());
    for (const Strategy& strategy : wanted)
        lanes.push_back(*find(strategy));
    comparison.survey = comparison.everyStrategy();
    comparison.lanes = std::move(lanes);
    comparison.verdict.reset();
    return true;
}

const LaneResult* Recording::find(const Strategy& strategy) const
{
    for (const auto* lanes : {&comparison.lanes, &comparison.survey}) {
        for (const LaneResult& lane : *lanes) {
            if (lane.runs() && lane.strategy == strategy)
                return &lane;
        }
    }
    return nullptr;
}

std::vector<Strategy> Recording::strategies() const
{
    std::vector<Strategy> strategies;
    strategies.reserve(comparison.lanes.size());
    for (const LaneResult& lane : comparison.lanes)
        strategies.push_back(lane.strategy);
    return strategies;
}

} // namespace slicewise
