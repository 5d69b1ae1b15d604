#pragma once

#include "app/stream/writer_thread.h"
#include "gpu/core/buffer.h"
#include "gpu/core/memory_need.h"
#include "gpu/core/sink.h"

namespace slicewise {

// Downloads results while the next ones are computed, and passes them on to be written.
class ResultQueue final : public Sink {
public:
    // The thread reads the results where this holds them, so it must stop before this goes.
    ResultQueue(Device& device, WriterThread& writing, std::size_t resultBytes);

    // What it takes for so many results of that size.
    static MemoryNeed memoryFor(const Device& device, std::size_t resultBytes,
                                std::int64_t results);

    void take(const Batch& results, Queue& queue) override;

    // False if take() would have to wait for the writer.
    bool waitForRoom(std::chrono::milliseconds patience);

    // Passes on all that it has taken.
    void flush() { passOnDownTo(0); }

private:
    struct Slot {
        Buffer onDevice; // The pipeline has only one result buffer, and needs it back at once.
        Buffer onHost;
        std::unique_ptr<Event> ready;
        Batch planes;
    };

    void passOnDownTo(std::size_t pending);

    WriterThread& m_writing;
    std::unique_ptr<Queue> m_downloads;
    std::unique_ptr<MemoryResource> m_deviceMemory;
    std::unique_ptr<MemoryResource> m_hostMemory;
    std::vector<Slot> m_slots;
    std::size_t m_taken = 0;
    std::size_t m_passed = 0;
};

} // namespace slicewise
