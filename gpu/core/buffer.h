#pragma once

#include "gpu/core/device.h"

namespace slicewise {

// Device memory that grows to the largest request and is then reused.
// The resource and the queue must outlive it.
class Buffer {
public:
    Buffer(MemoryResource& memory, Queue& queue, Place place, Lifetime lifetime)
        : m_block(nullptr, {&memory, &queue}), m_place(place), m_lifetime(lifetime)
    {
    }

    // The contents are lost if it has to grow.
    std::byte* reserveBytes(std::size_t bytes)
    {
        Releaser& releaser = m_block.get_deleter();
        if (bytes > this->bytes()) {
            release();
            const Block block = releaser.memory->allocate(bytes, m_lifetime, *releaser.queue);
            releaser.bytes = block.bytes;
            m_block.reset(block.data);
        }
        return m_block.get();
    }

    Batch reserve(const Shape& shape, int count, Layout layout)
    {
        const std::size_t pitch = m_block.get_deleter().memory->pitchFor(shape.rowBytes(), layout);
        const std::size_t stride = pitch * shape.height;
        return {{reserveBytes(stride * count), shape, pitch, m_place}, count, stride};
    }

    std::byte* data() const { return m_block.get(); }
    std::size_t bytes() const { return m_block ? m_block.get_deleter().bytes : 0; }
    void release() { m_block.reset(); }

private:
    struct Releaser {
        MemoryResource* memory;
        Queue* queue;
        std::size_t bytes = 0;
        void operator()(std::byte* data) const { memory->deallocate({data, bytes}, *queue); }
    };

    std::unique_ptr<std::byte, Releaser> m_block;
    Place m_place;
    Lifetime m_lifetime;
};

inline std::size_t bytesIn(std::span<const Buffer> buffers)
{
    std::size_t bytes = 0;
    for (const Buffer& buffer : buffers)
        bytes += buffer.bytes();
    return bytes;
}

} // namespace slicewise
