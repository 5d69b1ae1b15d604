#include "app/stream/ordered_planes.h"

#include <algorithm>
#include <utility>

namespace slicewise {
namespace {

std::size_t slotBytesFor(const PlaneSource& source)
{
    // A batch this small is still in the processor's cache when it is used.
    constexpr std::uint64_t batchBytes = 2 << 20;
    constexpr std::size_t alignment = 4096;
    return roundUp(std::max(largestPlaneBytes(source), std::min(batchBytes, stackBytes(source))),
                   alignment);
}

int slotCountFor(const PlaneSource& source)
{
    return std::min(readersFor(source) + OrderedPlanes::mostHeld, source.info().planes);
}

} // namespace

double OrderedPlanes::bytesFor(const PlaneSource& source)
{
    return static_cast<double>(slotBytesFor(source)) * slotCountFor(source);
}

OrderedPlanes::OrderedPlanes(Device& device, SourcePointer source, MemoryKind kind)
    : m_source(std::move(source)),
      m_slotBytes(slotBytesFor(*m_source)),
      m_readerCount(std::min(readersFor(*m_source), m_source->info().planes)),
      m_queue(device.queue()),
      m_memory(device.memory(kind))
{
    m_slots.resize(slotCountFor(*m_source));
    while (m_buffers.size() < m_slots.size())
        m_buffers.emplace_back(*m_memory, *m_queue, Place::Host, Lifetime::Long)
            .reserveBytes(m_slotBytes);
    const auto lock = m_readAhead.lock();
    m_readAhead.wake(m_readerCount);
}

std::optional<Batch> OrderedPlanes::next(std::chrono::milliseconds patience)
{
    auto lock = m_readAhead.lock();
    Slot& slot = m_slots[m_batchesTaken % m_slots.size()];
    if (!m_readAhead.waitFor(lock, patience, [&] { return slot.planes.has_value(); }))
        return std::nullopt;
    if (slot.error)
        std::rethrow_exception(slot.error);
    ++m_batchesTaken;
    return std::exchange(slot.planes, std::nullopt);
}

void OrderedPlanes::release()
{
    const auto lock = m_readAhead.lock();
    ++m_batchesReleased;
    m_readAhead.wake(m_readerCount);
}

std::optional<ReadAhead::Job> OrderedPlanes::claimNextBatch()
{
    if (m_batchesClaimed - m_batchesReleased == m_slots.size()
        || m_nextPlane == m_source->info().planes)
        return std::nullopt;
    const std::size_t slot = m_batchesClaimed++ % m_slots.size();
    const int first = m_nextPlane;
    const Shape shape = m_source->shape(first);
    const Batch planes{
        {m_buffers[slot].reserveBytes(m_slotBytes), shape, shape.rowBytes(), Place::Host},
        countAlike(*m_source, first, m_slotBytes),
        shape.bytes()};
    m_nextPlane += planes.count;
    const auto read = [this, first, planes](const std::stop_token& stop) {
        for (int i = 0; i < planes.count && !stop.stop_requested(); ++i)
            m_source->read(first + i, planes[i]);
    };
    const auto finish = [this, slot, planes](const std::exception_ptr& error) {
        m_slots[slot] = {planes, error};
    };
    return ReadAhead::Job{read, finish};
}

} // namespace slicewise
