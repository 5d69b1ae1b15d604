#pragma once

#include "gpu/core/plane.h"

#include <memory>

namespace slicewise {

// Packed planes in ordinary memory. The pixels start uninitialised.
class HostStack {
public:
    HostStack() = default;
    HostStack(const Shape& shape, int count)
        : m_bytes(new std::byte[shape.bytes() * count]),
          m_batch{{m_bytes.get(), shape, shape.rowBytes(), Place::Host}, count, shape.bytes()}
    {
    }

    const Batch& batch() const { return m_batch; }
    const Shape& shape() const { return m_batch.shape(); }
    int count() const { return m_batch.count; }
    Plane operator[](int index) const { return m_batch[index]; }

    // Makes room for count planes of this shape. The contents are lost if it has to grow.
    void reserve(const Shape& wanted, int wantedCount)
    {
        if (count() < wantedCount || !(shape() == wanted))
            *this = HostStack(wanted, wantedCount);
    }

private:
    std::unique_ptr<std::byte[]> m_bytes;
    Batch m_batch{{}, 0};
};

} // namespace slicewise
