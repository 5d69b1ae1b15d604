#pragma once

#include "gpu/core/buffer.h"
#include "gpu/engine/program_cache.h"

namespace slicewise {

// Times each step of a recipe alone, unfused, on one plane that is already where kernels run.
class StepTimer {
public:
    // The plane is on the host, and is needed only during this call.
    StepTimer(Device& device, Recipe recipe, const Plane& plane);

    // Measures one more kernel, and leaves the device idle. True once all have been.
    bool advance();

    // By step: the median of a few launches, on the device's clock. A step that is off, or that has
    // nothing to do to such planes, has none.
    const std::vector<std::optional<double>>& seconds() const { return m_seconds; }

private:
    double medianSeconds(Kernel& kernel, const Batch& in, const Batch& out);
    Buffer makeBuffer();

    Device& m_device;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    ProgramCache m_programs;
    const Program& m_program;
    std::size_t m_leg = 0;
    std::vector<std::pair<Buffer, Batch>> m_made; // This leg's input, then each launch's output.
    std::vector<std::optional<double>> m_seconds;
};

} // namespace slicewise
