#pragma once

#include "app/io/plane_source.h"
#include "app/stream/read_ahead.h"
#include "gpu/core/buffer.h"

namespace slicewise {

// Reads a whole stack a little ahead of its consumer, who gets the planes in order. The buffers
// take the same memory however long the stack is.
class OrderedPlanes {
public:
    static constexpr int mostHeld = 2;

    // The device only provides the memory.
    OrderedPlanes(Device& device, SourcePointer source, MemoryKind kind);

    // How much memory the buffers for this source take.
    static double bytesFor(const PlaneSource& source);

    // The next planes of one shape, or nothing if they did not come in time. They stay valid until
    // they are released. Rethrows an error from reading.
    std::optional<Batch> next(std::chrono::milliseconds patience);

    // Gives back the oldest batch that the consumer holds.
    void release();

private:
    struct Slot {
        std::optional<Batch> planes; // Empty until the planes have been read.
        std::exception_ptr error;
    };

    std::optional<ReadAhead::Job> claimNextBatch();

    SourcePointer m_source;
    std::size_t m_slotBytes;
    int m_readerCount;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    // A buffer for each slot. Pinning all at once would hold up OpenGL for too long.
    std::vector<Buffer> m_buffers;

    std::vector<Slot> m_slots;
    int m_nextPlane = 0;
    std::size_t m_batchesClaimed = 0;
    std::size_t m_batchesTaken = 0;
    std::size_t m_batchesReleased = 0;
    ReadAhead m_readAhead{[this] { return claimNextBatch(); }};
};

} // namespace slicewise
