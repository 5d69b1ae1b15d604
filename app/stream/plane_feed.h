#pragma once

#include "app/stream/ordered_planes.h"
#include "gpu/engine/pipeline.h"
#include "gpu/engine/staged_input.h"

#include <array>

namespace slicewise {

// Brings a source's planes, in order, to where a strategy wants them. A buffer goes back to the
// readers once the pipeline has finished with it.
class PlaneFeed {
public:
    PlaneFeed(Device& device, SourcePointer source, const Strategy& strategy);

    // Makes sure that some planes are waiting. False if none came in time.
    bool fill(std::chrono::milliseconds patience);

    const Batch& waiting() const { return m_waiting; }

    // So many of those have been pushed.
    void consume(int count, Pipeline& pipeline);

private:
    void releaseDownTo(int batches);

    // Into one buffer on the device. A plane passes only once, so only if the strategy insists.
    bool m_stages;
    OrderedPlanes m_planes;
    StagedInput m_input;
    std::array<std::unique_ptr<Event>, OrderedPlanes::mostHeld> m_used; // By batch.
    std::size_t m_taken = 0;
    std::size_t m_released = 0;
    Batch m_waiting{{}, 0};
};

} // namespace slicewise
