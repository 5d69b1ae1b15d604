#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/host_stack.h"

#include <optional>

namespace slicewise {

// A plane with a band of known bytes before it, after it and beside its rows. Whatever a kernel
// writes there can be found afterwards.
class GuardedPlane {
public:
    // A pixel's place. Outside the plane, the row or the column may be negative.
    struct Spot {
        long row = 0;
        long column = 0;
    };

    GuardedPlane(Buffer buffer, const Shape& shape, std::size_t mostGuardBytes);

    const Batch& plane() const { return m_plane; }

    // Sets every byte, in the plane too.
    void fill(std::byte pattern, Queue& queue);

    // Both of these look at what fetch() has brought to the host.
    void fetch(Queue& queue);
    Plane fetched() const;
    std::optional<Spot> firstStrayWrite() const;

private:
    Buffer m_buffer;
    int m_rowsBefore = 0;
    Batch m_whole; // As bytes.
    Batch m_plane;
    HostStack m_onHost;
    std::byte m_pattern{};
};

} // namespace slicewise
