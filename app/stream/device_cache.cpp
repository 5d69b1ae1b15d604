#include "app/stream/device_cache.h"

#include <algorithm>
#include <numeric>

namespace slicewise {

DeviceCache::DeviceCache(Device& device, SourcePointer source, int leastPlanes)
    : m_source(std::move(source)),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_buffer(*m_memory, *m_queue, Place::Device, Lifetime::Long)
{
    constexpr std::size_t alignment = 256;
    constexpr std::size_t mostPlanes = 4096;
    constexpr std::size_t mostBytes = std::size_t(4) << 30; // A card may have other users.
    const StackInfo& info = m_source->info();
    for (int i = 0; i < (info.isRagged ? info.planes : 1); ++i) {
        const Shape shape = m_source->shape(i);
        const std::size_t bytes =
            m_memory->pitchFor(shape.rowBytes(), Layout::Pitched) * shape.height;
        m_slotBytes = std::max(m_slotBytes, roundUp(bytes, alignment));
    }
    const std::size_t fitting =
        std::min(std::min(device.freeBytes() / 8, mostBytes) / m_slotBytes, mostPlanes);
    m_freeSlots.resize(
        std::min<std::size_t>(std::max<std::size_t>(fitting, leastPlanes), info.planes));
    std::iota(m_freeSlots.rbegin(), m_freeSlots.rend(), 0);
    m_bytes = m_buffer.reserveBytes(m_freeSlots.size() * m_slotBytes);
}

std::optional<Batch> DeviceCache::find(int plane)
{
    const std::size_t* slot = m_slotOfPlane.find(plane);
    return slot ? std::optional(batchIn(*slot, plane)) : std::nullopt;
}

Batch DeviceCache::put(int plane, const Batch& pixels)
{
    if (const auto held = find(plane))
        return *held;
    if (m_freeSlots.empty())
        m_freeSlots.push_back(m_slotOfPlane.takeStalest().value());
    const Batch target = batchIn(m_freeSlots.back(), plane);
    m_queue->copy(pixels, target); // If the upload fails, its slot stays free.
    m_queue->wait();
    m_slotOfPlane.put(plane, m_freeSlots.back());
    m_freeSlots.pop_back();
    return target;
}

Batch DeviceCache::batchIn(std::size_t slot, int plane) const
{
    const Shape shape = m_source->shape(plane);
    const std::size_t pitch = m_memory->pitchFor(shape.rowBytes(), Layout::Pitched);
    return {{m_bytes + slot * m_slotBytes, shape, pitch, Place::Device}, 1, pitch * shape.height};
}

} // namespace slicewise
