#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/buffer.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace slicewise {

// Reads a whole stack on threads of its own, a little ahead of its consumer, who gets it in order.
// It takes the same memory however long the stack is.
class OrderedPlanes {
public:
    static constexpr int mostHeld = 2;

    // The device only provides the memory.
    OrderedPlanes(Device& device, SourcePointer source, MemoryKind kind);

    // How much memory a feed of this source takes.
    static double bytesFor(const PlaneSource& source);

    // The next planes of one shape, or nothing if they did not come in time. They stay valid until
    // they are released. Rethrows an error from reading.
    std::optional<Batch> next(std::chrono::milliseconds patience);

    // The oldest that the consumer holds.
    void release();

private:
    struct Slot {
        std::optional<Batch> planes; // Once they have been read.
        std::exception_ptr error;
    };

    void readInTurn(const std::stop_token& stop);

    SourcePointer m_source;
    std::size_t m_slotBytes;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    // By slot. Pinning all at once would hold up OpenGL for too long.
    std::vector<Buffer> m_buffers;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<Slot> m_slots;
    int m_nextPlane = 0;
    std::size_t m_claimed = 0; // These count batches.
    std::size_t m_taken = 0;
    std::size_t m_released = 0;
    std::vector<std::jthread> m_readers; // Last, so that they stop before anything they use goes.
};

} // namespace slicewise
