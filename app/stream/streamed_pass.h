#pragma once

#include "app/stream/ordered_planes.h"
#include "gpu/core/reading.h"
#include "gpu/engine/pipeline.h"
#include "gpu/engine/staged_input.h"

namespace slicewise {

// Takes a whole stack through a recipe, a little at a time. Reading, uploading and computing
// overlap as far as the strategy allows.
class StreamedPass {
public:
    // A push gives the sink no more than this, or one plane.
    static constexpr std::size_t mostResultBytes = 8 << 20;

    // After each of groupEnds planes, the sink gets the reduction so far and a new one starts.
    // Throws at once if the recipe cannot be applied.
    StreamedPass(Device& device, const SourcePointer& source, const Recipe& recipe,
                 const Strategy& strategy, std::vector<int> groupEnds = {});

    // Pushes a few planes. False if none came in time.
    bool push(Sink& sink, std::chrono::milliseconds patience);

    int planesDone() const { return m_done; }
    // By the recipe's conversion, so far. It waits for the device.
    LostValues lostValues() { return m_pipeline.lostValues(); }

private:
    bool takePlanes(std::chrono::milliseconds patience);
    void releaseDownTo(int batches);
    void prepareFor(const Shape& shape, int count, Place place);

    Recipe m_recipe;
    // Into one buffer on the device. A plane passes only once, so only if the strategy insists.
    bool m_stages;
    int m_planes;
    std::vector<int> m_groupEnds;
    std::size_t m_group = 0;
    OrderedPlanes m_feed;
    StagedInput m_input;
    Pipeline m_pipeline;
    std::array<std::unique_ptr<Event>, OrderedPlanes::mostHeld> m_used; // By batch.
    std::size_t m_taken = 0;
    std::size_t m_released = 0;
    Shape m_shape;
    int m_planesPerPush = 1;
    Batch m_waiting{{}, 0};
    int m_done = 0;
};

} // namespace slicewise
