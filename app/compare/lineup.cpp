#include "app/compare/lineup.h"

#include <algorithm>

namespace slicewise {

std::vector<Strategy> usualPair()
{
    return {strategyNamed("per-iteration"), strategyNamed("preallocated")};
}

std::vector<Strategy> allStrategiesWith(const std::vector<Strategy>& lanes)
{
    std::vector<Strategy> all;
    const auto add = [&all](const Strategy& strategy) {
        if (std::ranges::find(all, strategy) == all.end())
            all.push_back(strategy);
    };
    for (const Strategy& strategy : lanes)
        std::ranges::for_each(familyOf(strategy), add);
    std::ranges::for_each(lanes, add);
    return all;
}

void Lineup::adopt(const ComparePart& part)
{
    leaveRecording();
    m_recording = part.recording;
    m_isReplaying = m_recording.has_value();
    if (!part.lanes.empty())
        m_strategies = part.lanes;
}

void Lineup::setStrategies(std::vector<Strategy> strategies)
{
    m_strategies = std::move(strategies);
    m_isReplaying = m_isReplaying && m_recording->show(m_strategies);
}

void Lineup::leaveRecording()
{
    if (!m_isReplaying)
        return;
    m_isReplaying = false;
    m_strategies = usualPair(); // The recorded strategies may need a device that is not here.
}

void Lineup::returnToRecording()
{
    m_isReplaying = true;
    m_strategies = m_recording->strategies();
}

} // namespace slicewise
