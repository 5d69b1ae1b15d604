#pragma once

#include "gpu/core/reading.h"
#include "gpu/core/strategy.h"
#include "gpu/lab/statistics.h"

#include <algorithm>

namespace slicewise {

inline constexpr int leastSamples = 10;
inline constexpr int leastTimedSamples = 3;
inline constexpr double historySeconds = 10;

struct SlotSample {
    double at = 0; // Seconds of racing.
    double secondsPerSlice = 0;
};

// Times are seconds for one pass over the slices, and counts are for one pass too.
struct LaneResult {
    Strategy strategy;
    int samples = 0;
    Estimate wall; // From passes without per-phase timers.
    int timedSamples = 0;
    PhaseTimes phases;        // From passes with them.
    double timerOverhead = 0; // How much longer those passes take.
    Counts counts;
    double setupSeconds = 0;
    std::uint64_t setupAllocations = 0;
    std::size_t peakBytes = 0;
    std::string digest; // Empty until the lane's output has been hashed.
    std::vector<SlotSample> history;

    bool isComplete() const
    {
        return samples >= leastSamples && timedSamples >= leastTimedSamples && !digest.empty();
    }
};

// Everything that views and reports know about a race.
struct Comparison {
    std::string backend;
    std::string device;
    std::string input;
    std::string recipe;
    int slices = 0; // In one pass.
    int slicesInStack = 0;
    bool isOneChannel = false; // Of several: the first.
    double elapsed = 0;
    std::vector<LaneResult> lanes;

    bool isComplete() const
    {
        return !lanes.empty() && std::ranges::all_of(lanes, &LaneResult::isComplete);
    }
};

} // namespace slicewise
