#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/buffer.h"

#include <map>

namespace slicewise {

// The latest planes of one stack, on the device. It takes all its memory at once, so that scrubbing
// allocates nothing: an eighth of what is free, and no more than the stack.
class DeviceCache {
public:
    DeviceCache(Device& device, SourcePointer source, int leastPlanes);

    int capacity() const { return static_cast<int>(m_slots.size()); }
    bool holds(int plane) const { return m_slotOfPlane.contains(plane); }

    // Each result is valid until capacity() other planes have been asked for or put in.
    std::optional<Batch> find(int plane);
    // No work may still be using the stalest plane, which this replaces. It waits for the upload.
    Batch put(int plane, const Batch& pixels);

private:
    struct Slot {
        int plane = -1;
        std::uint64_t usedAt = 0;
    };

    Batch use(std::size_t slot);

    SourcePointer m_source;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    Buffer m_buffer;
    std::byte* m_bytes = nullptr;
    std::size_t m_slotBytes = 0;
    std::vector<Slot> m_slots;
    std::map<int, std::size_t> m_slotOfPlane;
    std::uint64_t m_uses = 0;
};

} // namespace slicewise
