#pragma once

#include "app/workspace/plane_feed.h"
#include "gpu/core/pipeline.h"
#include "gpu/core/reading.h"
#include "gpu/core/staged_input.h"

namespace slicewise {

// Takes a whole stack through a recipe, a little at a time.
class StackRun {
public:
    // Throws at once if the recipe cannot be applied.
    StackRun(Device& device, const SourcePointer& source, const Recipe& recipe,
             const Strategy& strategy);

    // Works for about this long, and leaves the device idle.
    void step(Sink& sink, std::chrono::milliseconds length);

    // If the recipe reduces, gives the sink the reduction of the planes done so far.
    void finish(Sink& sink);

    int planesDone() const { return m_done; }
    bool isDone() const { return m_done == m_planes; }

private:
    StagedInput m_input;
    Pipeline m_pipeline;
    int m_planes;
    int m_planesPerPush;
    PlaneFeed m_feed;
    Batch m_waiting{{}, 0};
    int m_done = 0;
};

} // namespace slicewise
