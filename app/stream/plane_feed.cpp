#include "app/stream/plane_feed.h"

namespace slicewise {

PlaneFeed::PlaneFeed(Device& device, SourcePointer source, const Strategy& strategy)
    : m_stages(strategy.input == Residence::Device),
      m_planes(device, std::move(source),
               strategy.pinned ? MemoryKind::Pinned : MemoryKind::Pageable),
      m_input(device, strategy)
{
    for (auto& event : m_used)
        event = device.event(EventUse::Ordering);
}

bool PlaneFeed::fill(std::chrono::milliseconds patience)
{
    if (m_waiting.count > 0)
        return true;
    releaseDownTo(m_stages ? 0 : OrderedPlanes::mostHeld - 1);
    auto planes = m_planes.next({});
    if (!planes) {
        releaseDownTo(0);
        planes = m_planes.next(patience);
    }
    if (!planes)
        return false;
    ++m_taken;
    m_waiting = m_stages ? m_input.stage(*planes) : *planes;
    return true;
}

void PlaneFeed::consume(int count, Pipeline& pipeline)
{
    m_waiting = m_waiting.part(count, m_waiting.count - count);
    if (m_waiting.count == 0)
        pipeline.mark(*m_used[(m_taken - 1) % m_used.size()]);
}

void PlaneFeed::releaseDownTo(int batches)
{
    for (; m_released + batches < m_taken; ++m_released) {
        m_used[m_released % m_used.size()]->wait();
        m_planes.release();
    }
}

} // namespace slicewise
