#pragma once

#include "gpu/core/pipeline.h"
#include "gpu/core/staged_input.h"

namespace slicewise {

// A lane's picture, made by untimed pushes under the lane's own strategy. It goes round the slices
// again and again, at whatever pace it is given.
class LanePicture {
public:
    // The slices must outlive it.
    LanePicture(Device& device, const Recipe& recipe, const Strategy& strategy, const Batch& slices)
        : m_input(device, strategy),
          m_pipeline(device, recipe, strategy),
          m_slices(m_input.stage(slices)),
          m_reduces(recipe.reduces())
    {
    }

    void advance(double slices) { m_travelled += slices; }
    void finishLap() { m_travelled = static_cast<double>((lap() + 1) * m_slices.count - 1); }
    bool hasMoved() const { return step() != m_shown; }
    int slice() const { return static_cast<int>(step() % m_slices.count); }
    long lap() const { return step() / m_slices.count; }

    // Gives the sink the current slice's result, or the reduction of this lap up to that slice.
    void show(Sink& sink);

private:
    long step() const { return static_cast<long>(m_travelled); }

    StagedInput m_input;
    Pipeline m_pipeline;
    Batch m_slices;
    bool m_reduces;
    double m_travelled = 0;
    long m_shown = -1;
};

// By how much pictures are slowed, so that the fastest lane shows about 30 slices a second.
double slowdownFor(double fastestSecondsPerSlice, int laneCount);

} // namespace slicewise
