#pragma once

#include "gpu/core/buffer.h"
#include "gpu/core/slices.h"
#include "gpu/engine/strategy.h"

namespace slicewise {

// Puts slices, and the arrays that come with them, where a strategy wants them before its loop: on
// the device, or in pinned memory.
class StagedInput {
public:
    StagedInput(Device& device, Strategy strategy);

    // The result is valid until the next call, and no work may still be using the one before.
    // It is the argument itself if that is in the right place already.
    Slices stage(const Slices& slices);
    Batch stage(const Batch& slices) { return stage(Slices(slices)).head(); }

private:
    void reserve(const Slices& slices);

    Device& m_device;
    Strategy m_strategy;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    std::optional<Buffer> m_buffer;
    std::vector<Batch> m_runs;
    bool m_isResident = false;
};

// Whether a strategy that adapts would keep the slices on the device, as its memory is now.
bool fitsOnDevice(Device& device, const Slices& slices, Layout layout);

} // namespace slicewise
