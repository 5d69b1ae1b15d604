#include "gpu/lab/race.h"

namespace slicewise {

Race::Race(Device& device, const Recipe& recipe, std::span<const Strategy> strategies,
           const Batch& slices)
    : m_device(device.capabilities()), m_slices(slices.count)
{
    for (const Strategy& strategy : strategies)
        m_lanes.push_back(std::make_unique<Lane>(device, recipe, strategy, slices));
}

void Race::step(Seconds length)
{
    constexpr double longestGap = 0.1; // A longer one was a pause, and the clock skips it.
    m_elapsed += std::min(secondsSince(m_lastStepEnd), longestGap);
    const auto start = Clock::now();
    (*std::ranges::min_element(m_lanes, {}, &Lane::progress))->runSlot(length, m_elapsed);
    m_lastStepEnd = Clock::now();
    m_elapsed += Seconds(m_lastStepEnd - start).count();
}

bool Race::isComplete() const
{
    return std::ranges::all_of(m_lanes, &Lane::isComplete);
}

Comparison Race::comparison() const
{
    Comparison comparison;
    comparison.backend = m_device.backend;
    comparison.device = m_device.name;
    comparison.slices = comparison.slicesInStack = m_slices;
    comparison.elapsed = m_elapsed;
    for (const auto& lane : m_lanes)
        comparison.lanes.push_back(lane->result());
    return comparison;
}

} // namespace slicewise
