#include "gpu/lab/lane_samples.h"

namespace slicewise {

void LaneSamples::addSlot(const SlotSample& slot)
{
    if (m_history.empty() || m_history.back().at + 0.002 < slot.at)
        m_history.push_back(slot);
    while (m_history.front().at < slot.at - historySeconds)
        m_history.pop_front();
}

bool LaneSamples::areEnough() const
{
    return std::min(std::ssize(m_onces), std::ssize(m_walls)) >= leastSamples && !needsTimedPass();
}

void LaneSamples::summarise(LaneResult& result) const
{
    result.history.assign(m_history.begin(), m_history.end());
    if (m_walls.empty() || m_onces.empty())
        return;
    const auto estimateOf = [](const std::deque<double>& seconds) {
        return estimateMedian({seconds.begin(), seconds.end()});
    };
    result.samples = static_cast<int>(m_walls.size());
    result.wall = estimateOf(m_walls);
    result.onceSamples = static_cast<int>(m_onces.size());
    result.once = estimateOf(m_onces);
    result.setupSeconds = estimateOf(m_setUps).median;
    result.timedSamples = static_cast<int>(m_timedPasses.size());
    if (m_timedPasses.empty())
        return;
    const auto medianOf = [this](auto part) {
        std::vector<double> seconds(m_timedPasses.size());
        std::ranges::transform(m_timedPasses, seconds.begin(), part);
        return estimateMedian(std::move(seconds)).median;
    };
    for (const auto& phase : phaseNames.entries)
        result.phases[phase.value] =
            medianOf([&](const Account& a) { return a.phases[phase.value]; });
    result.overlap = medianOf(&Account::overlap);
    result.timerOverhead = medianOf([](const Account& a) { return a.phases.total() - a.overlap; })
                           - result.wall.median;
    // Against the plain passes, so that the timers' own cost is in no phase.
    result.phases[Phase::Other] = 0;
    result.phases[Phase::Other] =
        std::max(0.0, result.wall.median - result.phases.total() + result.overlap);
}

} // namespace slicewise
