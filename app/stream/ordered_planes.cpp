#include "app/stream/ordered_planes.h"

#include <algorithm>
#include <utility>

namespace slicewise {
namespace {

std::size_t slotBytesFor(const PlaneSource& source)
{
    constexpr std::uint64_t batchBytes = 2 << 20; // They are still in the cache when they are used.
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
      m_queue(device.queue()),
      m_memory(device.memory(kind))
{
    const int readers = std::min(readersFor(*m_source), m_source->info().planes);
    m_slots.resize(slotCountFor(*m_source));
    while (m_buffers.size() < m_slots.size())
        m_buffers.emplace_back(*m_memory, *m_queue, Place::Host, Lifetime::Long)
            .reserveBytes(m_slotBytes);
    for (int i = 0; i < readers; ++i)
        m_readers.emplace_back([this](const std::stop_token& stop) { readInTurn(stop); });
}

std::optional<Batch> OrderedPlanes::next(std::chrono::milliseconds patience)
{
    std::unique_lock lock(m_mutex);
    Slot& slot = m_slots[m_taken % m_slots.size()];
    if (!m_changed.wait_for(lock, patience, [&] { return slot.planes.has_value(); }))
        return std::nullopt;
    if (slot.error)
        std::rethrow_exception(slot.error);
    ++m_taken;
    return std::exchange(slot.planes, std::nullopt);
}

void OrderedPlanes::release()
{
    const std::scoped_lock lock(m_mutex);
    ++m_released;
    m_changed.notify_all();
}

void OrderedPlanes::readInTurn(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [this] { return m_claimed - m_released < m_slots.size(); })
           && !stop.stop_requested() && m_nextPlane < m_source->info().planes) {
        const std::size_t slot = m_claimed++ % m_slots.size();
        const int first = m_nextPlane;
        const Shape shape = m_source->shape(first);
        const Batch planes{
            {m_buffers[slot].reserveBytes(m_slotBytes), shape, shape.rowBytes(), Place::Host},
            countAlike(*m_source, first, m_slotBytes),
            shape.bytes()};
        m_nextPlane += planes.count;
        lock.unlock();
        std::exception_ptr error;
        try {
            for (int i = 0; i < planes.count && !stop.stop_requested(); ++i)
                m_source->read(first + i, planes[i]);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        m_slots[slot] = {planes, error};
        m_changed.notify_all();
    }
}

} // namespace slicewise
