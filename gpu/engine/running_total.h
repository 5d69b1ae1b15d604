#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/sink.h"
#include "gpu/engine/program.h"

namespace slicewise {

// The plane into which a reduction folds its slices, and the steps from there to the result.
class RunningTotal {
public:
    // The resource and the queue must outlive it.
    RunningTotal(Device& device, MemoryResource& memory, Queue& queue, Layout layout);

    // Throws UsageError if the program's planes do not match those that it already holds.
    void prepare(const Program& program);

    // How much memory prepare() needs for that program.
    std::size_t bytesFor(const Program& program) const;

    const Batch& plane() const { return m_plane; }
    const Batch& withCarries() const { return m_withCarries; } // What starting anew must clear.
    std::size_t bytes() const;
    int count() const { return m_count; }
    void noteAdded(int slices) { m_count += slices; }
    void restart() { m_count = 0; }

    // Gives the sink the reduction so far. It needs at least one slice.
    void finish(const Program& program, Reduction reduction, Sink& sink);

private:
    Device& m_device;
    MemoryResource& m_memory;
    Queue& m_queue;
    Layout m_layout;
    Buffer m_total;
    Buffer m_scratch;
    std::vector<Buffer> m_finished; // By step.
    Batch m_plane;
    Batch m_withCarries;
    int m_count = 0;
};

} // namespace slicewise
