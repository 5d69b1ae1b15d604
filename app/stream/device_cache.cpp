#include "app/stream/device_cache.h"

#include <algorithm>
#include <utility>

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
    m_slots.resize(std::min<std::size_t>(std::max<std::size_t>(fitting, leastPlanes), info.planes));
    m_bytes = m_buffer.reserveBytes(m_slots.size() * m_slotBytes);
}

std::optional<Batch> DeviceCache::find(int plane)
{
    const auto found = m_slotOfPlane.find(plane);
    return found == m_slotOfPlane.end() ? std::nullopt : std::optional(use(found->second));
}

Batch DeviceCache::put(int plane, const Batch& pixels)
{
    const std::size_t slot = std::ranges::min_element(m_slots, {}, &Slot::usedAt) - m_slots.begin();
    m_slotOfPlane.erase(std::exchange(m_slots[slot].plane, plane));
    const Batch target = use(slot);
    m_queue->copy(pixels, target);
    m_queue->wait();
    m_slotOfPlane[plane] = slot;
    return target;
}

Batch DeviceCache::use(std::size_t slot)
{
    m_slots[slot].usedAt = ++m_uses;
    const Shape shape = m_source->shape(m_slots[slot].plane);
    const std::size_t pitch = m_memory->pitchFor(shape.rowBytes(), Layout::Pitched);
    return {{m_bytes + slot * m_slotBytes, shape, pitch, Place::Device}, 1, pitch * shape.height};
}

} // namespace slicewise
