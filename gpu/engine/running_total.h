#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/sink.h"
#include "gpu/engine/program.h"

namespace slicewise {

// The plane into which a reduction folds its slices, and all that follows from there: the later
// legs of the plan, with a total for each further reduction.
class RunningTotal {
public:
    // The resource and the queue must outlive it.
    RunningTotal(Device& device, MemoryResource& memory, Queue& queue, Layout layout);

    // Throws UsageError if the program's planes do not match those that it already holds.
    void prepare(const Program& program);

    // How much memory prepare() needs for that program.
    std::size_t bytesFor(const Program& program) const;
    std::size_t bytes() const;

    // These four are of the first total, which the caller adds the slices to.
    const Batch& plane() const { return m_totals[0].plane; }
    const Batch& withCarries() const { return m_totals[0].withCarries; } // What must be cleared.
    int count() const { return m_totals[0].count; }
    // How many more slices it takes before it is complete by itself.
    int room(const Program& program) const;

    // A total that is complete then goes on into the next.
    void noteAdded(const Program& program, const Extras& extras, int slices);
    bool isEmpty() const;
    void restart();

    // Gives the sink the reduction so far, which must have a slice in it. Once a later total has
    // begun, the slices of an incomplete one before it are not yet part of that.
    void finish(const Program& program, const Extras& extras, Sink& sink);

private:
    // The running total at the end of one leg, and the buffers of the leg after it.
    struct Total {
        Buffer buffer;
        Batch plane = {};
        Batch withCarries = {};
        int count = 0;
        std::vector<Buffer> between = {};
        std::vector<Buffer> results = {};
    };

    void passOn(const Program& program, const Extras& extras, std::size_t leg, int planes,
                Sink& sink);
    Buffer makeBuffer() const;

    Device& m_device;
    MemoryResource& m_memory;
    Queue& m_queue;
    Layout m_layout;
    Buffer m_scratch;
    std::vector<Total> m_totals;
};

} // namespace slicewise
