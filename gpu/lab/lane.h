#pragma once

#include "gpu/core/meter.h"
#include "gpu/core/pipeline.h"
#include "gpu/lab/comparison.h"
#include "gpu/lab/digest.h"

#include <deque>

namespace slicewise {

// Measures one strategy over and over on the same slices, a short slot at a time.
class Lane {
public:
    // The slices must outlive the lane.
    Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Batch& slices);

    // Leaves the device idle. now is the race's clock.
    void runSlot(Seconds length, double now);

    // Passes done so far, with the fraction of the one under way.
    double progress() const;
    bool isComplete() const;
    LaneResult result() const;

private:
    enum class PassKind { WarmUp, Plain, Timed, Verify };

    PassKind passKind() const;
    void runUntil(Clock::time_point deadline, double now);
    void endPass();

    Batch m_slices;
    Meter m_meter;
    Pipeline m_pipeline;
    int m_chunk = 1;
    LaneResult m_result; // The parts that need no statistics.

    long m_pass = 0;
    int m_position = 0;
    double m_passSeconds = 0;
    Reading m_passReading;
    Digest m_digest;

    std::deque<double> m_walls;
    std::deque<PhaseTimes> m_timedPasses;
    std::deque<SlotSample> m_history;
};

} // namespace slicewise
