#include "app/workspace/recording.h"

#include "gpu/core/error.h"

namespace slicewise {

Recording::Recording(Comparison saved, std::size_t laneCount, std::size_t mostBytes)
    : comparison(std::move(saved))
{
    std::vector<LaneResult>& lanes = comparison.lanes;
    if (lanes.size() > laneCount) {
        comparison.survey = lanes;
        std::erase_if(lanes, [](const LaneResult& lane) { return !lane.runs(); });
        // Every other rung of the ladder, so that both its ends are seen.
        std::vector<LaneResult> spread;
        const std::size_t count = std::min(laneCount, lanes.size());
        for (std::size_t i = 1; i <= count; ++i)
            spread.push_back(lanes[i * lanes.size() / count - 1]);
        lanes = std::move(spread);
    }
    try {
        stack = std::make_shared<const OpenStack>(comparison.input, mostBytes);
    } catch (const std::exception& error) {
        whyNoPictures =
            std::string("The recording has no pictures without its input. ") + messageOf(error);
    }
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
    for (const LaneResult& lane : comparison.lanes)
        strategies.push_back(lane.strategy);
    return strategies;
}

} // namespace slicewise
