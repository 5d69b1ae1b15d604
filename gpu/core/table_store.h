#pragma once

#include "gpu/core/buffer.h"

#include <vector>

namespace slicewise {

// The constant data of kernels, such as filter taps. It is written in the order of the queue on
// which they run, so neither a new table nor the reuse of an old one's place waits for anything.
class TableStore {
public:
    // The queue must outlive it.
    TableStore(Device& device, Queue& queue) : m_device(device), m_queue(queue) { }

    template <class T>
    const T* upload(const std::vector<T>& values)
    {
        return reinterpret_cast<const T*>(uploadBytes(std::as_bytes(std::span(values))));
    }

    // Every table is void, and the memory stays.
    void rewind();

    std::size_t usedBytes() const { return m_usedBytes; }
    std::size_t bytesLeft() const;

private:
    const std::byte* uploadBytes(std::span<const std::byte> bytes);

    Device& m_device;
    Queue& m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    std::vector<Buffer> m_blocks;
    std::size_t m_block = 0;
    std::size_t m_offset = 0;
    std::size_t m_usedBytes = 0;
};

} // namespace slicewise
