#pragma once

#include "gpu/engine/digest.h"
#include "gpu/engine/meter.h"
#include "gpu/lab/lane_samples.h"
#include "gpu/lab/loop.h"

namespace slicewise {

inline constexpr Seconds slotLength{0.005};

// A window's drawing takes the device away now and then, and its frames must wait for each set-up.
enum class Venue { Command, Window };

// Measures one strategy on the same slices, round after round. A round is a set-up from host data
// and a few passes. It gives one sample of each figure, so that where its buffers happen to lie is
// part of the noise. Between rounds the lane holds no memory.
class Lane {
public:
    // The slices must outlive the lane.
    Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Slices& slices,
         Venue venue = Venue::Command);

    // Leaves the device idle. now is the race's clock. True if it has ended a round.
    bool runSlot(Seconds length, double now);

    bool isComplete() const { return m_samples.areEnough(); }
    LaneResult result() const;

private:
    // In the order of a round. Only the first round has the first two, and it gives no samples.
    enum class PassKind { Verify, WarmUp, Once, Plain, Timed };

    void beginRound();
    void endRound();
    void runUntil(Clock::time_point deadline, double now);
    void pushUntil(Clock::time_point start, Clock::time_point deadline, Sink& sink);
    void endPass(double now);
    bool dropsPass(double seconds);
    bool wantsAnotherPlainPass() const;
    void keepTimedPass(Trace trace, double now);

    Meter m_meter;
    Recipe m_recipe;
    Strategy m_strategy; // With its choice between resident and streamed input made.
    Slices m_slices;
    Venue m_venue;
    LaneResult m_result; // The parts that need no statistics.
    LaneSamples m_samples;

    long m_round = 0;
    std::unique_ptr<Loop> m_loop; // Null between rounds.
    int m_chunk = 1;
    double m_setUpSeconds = 0;
    std::vector<double> m_plainPasses;
    int m_plainPassesRun = 0;
    double m_plainSeconds = 0;

    PassKind m_kind = PassKind::Verify;
    int m_position = 0;
    double m_secondsPerSlice = 1; // Lately.
    Counts m_passCounts;
    Trace m_passTrace;
    std::vector<double> m_pushSeconds;  // Of this pass, if a stall can be seen in them.
    std::array<bool, 5> m_wasDropped{}; // Whether the last pass of each kind was.
    TraceChoice m_nextTrace;
    double m_tracedAt = 0;
    Digest m_digest;
};

} // namespace slicewise
