#pragma once

#include "gpu/core/meter.h"
#include "gpu/lab/comparison.h"
#include "gpu/lab/digest.h"
#include "gpu/lab/loop.h"

#include <deque>

namespace slicewise {

// Drawing a window takes the GPU away now and then, which holds up whichever slice is under way.
enum class Stalls { Counted, LeftOut };

// Measures one strategy over and over on the same slices, a short slot at a time.
class Lane {
public:
    // The slices must outlive the lane.
    Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Slices& slices,
         Stalls stalls = Stalls::Counted);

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
    void pushUntil(Clock::time_point start, Clock::time_point deadline, Sink& sink);
    void endPass(double now);

    Meter m_meter;
    std::unique_ptr<Loop> m_loop;
    Slices m_slices;
    int m_chunk = 1;
    bool m_watchesStalls;
    LaneResult m_result; // The parts that need no statistics.

    long m_pass = 0;
    int m_position = 0;
    double m_secondsPerSlice = 1; // Lately.
    Counts m_passCounts;
    Trace m_passTrace;
    std::vector<double> m_pushSeconds; // Of this pass, if stalls are left out.
    TraceChoice m_nextTrace;
    double m_tracedAt = 0;
    Digest m_digest;

    std::deque<double> m_walls;
    std::deque<Account> m_timedPasses;
    std::deque<SlotSample> m_history;
};

} // namespace slicewise
