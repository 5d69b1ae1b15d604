#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/buffer.h"
#include "gpu/core/lru.h"

namespace slicewise {

// The latest planes of one stack, on the device. The cache takes all its memory at once, so that
// scrubbing allocates nothing: an eighth of what is free, and no more than the stack.
class DeviceCache {
public:
    DeviceCache(Device& device, SourcePointer source, int leastPlanes);

    int capacity() const { return static_cast<int>(m_slotOfPlane.size() + m_freeSlots.size()); }
    bool holds(int plane) const { return m_slotOfPlane.contains(plane); }

    // Each result is valid until capacity() other planes have been asked for or put in.
    std::optional<Batch> find(int plane);
    // Uploads the plane and waits for that. No work may still use the stalest plane, which it
    // replaces.
    Batch put(int plane, const Batch& pixels);

private:
    Batch batchIn(std::size_t slot, int plane) const;

    SourcePointer m_source;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    Buffer m_buffer;
    std::byte* m_bytes = nullptr;
    std::size_t m_slotBytes = 0;
    std::vector<std::size_t> m_freeSlots;
    Lru<int, std::size_t> m_slotOfPlane;
};

} // namespace slicewise
