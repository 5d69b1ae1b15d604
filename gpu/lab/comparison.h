#pragma once

#include "gpu/core/reading.h"
#include "gpu/engine/strategy.h"
#include "gpu/lab/grids/grid_array.h"
#include "gpu/lab/statistics.h"
#include "gpu/lab/trace.h"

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
    Estimate wall;       // From passes without per-phase timers.
    int onceSamples = 0; // 0 in a comparison of release 0.1, which timed one set-up.
    Estimate once;       // A set-up from host data, and the first pass after it.
    int droppedSamples = 0;
    int timedSamples = 0;
    PhaseTimes phases;        // From passes with them.
    double overlap = 0;       // How much of the phases' total ran beside another phase.
    double timerOverhead = 0; // How much longer those passes take.
    Counts counts;
    double setupSeconds = 0; // The median.
    std::uint64_t setupAllocations = 0;
    std::size_t peakBytes = 0;
    std::string digest;            // Empty until the lane's output has been hashed.
    std::vector<GridArray> arrays; // If it holds grids.
    std::vector<SlotSample> history;
    std::shared_ptr<const Trace> trace; // One of the passes with timers.
    std::string problem;                // Why the lane is not running, if it is not.

    bool runs() const { return problem.empty(); }
    bool isComplete() const
    {
        return !runs()
               || (samples >= leastSamples && (onceSamples == 0 || onceSamples >= leastSamples)
                   && timedSamples >= leastTimedSamples && !digest.empty());
    }
};

// Bytes a second, measured on this device. A copy within the device counts reads plus writes.
struct Ceilings {
    double copy = 0;
    double upload = 0; // These two are from pinned memory, and 0 on a CPU.
    double download = 0;
};

enum class SweepAxis { OutputSize, SliceCount };

inline constexpr Names<SweepAxis, 2> sweepAxisNames{{{
    {SweepAxis::OutputSize, "size"},
    {SweepAxis::SliceCount, "slices"},
}}};

struct SweepPoint {
    int at = 0;                     // The longer side of the output, or the number of slices.
    std::vector<Estimate> perSlice; // By strategy. All 0 for one that could not run.
    std::optional<std::size_t> winner;
};

struct Sweep {
    SweepAxis axis = SweepAxis::OutputSize;
    std::vector<Strategy> strategies;
    std::vector<SweepPoint> points;
    bool isComplete = false;
};

struct Verdict {
    std::optional<std::size_t> winner;     // The lane that is fastest over repeated passes,
    std::optional<std::size_t> winnerOnce; // and once through. None if two cannot be told apart.
    bool identical = false;
    std::string headline;
    std::string beside; // The figure for repeated passes, and the memory.
    std::string advice;
    std::string caveats; // To whom the figures apply.

    std::string text() const;
};

struct StackSize {
    Shape shape;
    int planes = 0;

    bool operator==(const StackSize&) const = default;
};

// Everything that views and reports know about a race.
struct Comparison {
    std::string backend;
    std::string device;
    std::string machine; // The host, and the versions of the software.
    std::string command; // For a shell: it measures the same again.
    std::string input;
    std::optional<StackSize> stack;
    std::string recipe;
    int slices = 0; // In one pass.
    int slicesInStack = 0;
    bool isOneChannel = false;   // Of several: the first.
    std::uint64_t workBytes = 0; // The least that a pass must read and write.
    bool usesFloat64 = false;
    std::string date; // ISO 8601.
    double elapsed = 0;
    Ceilings ceilings;
    std::vector<LaneResult> lanes;
    std::vector<LaneResult> survey; // Every strategy, if they have been raced as well.
    Sweep sweep;
    bool hasEnded = false;          // No more samples will come, even if a lane has too few.
    std::optional<Verdict> verdict; // As it was saved. Without one, judge() works it out.

    const std::vector<LaneResult>& everyStrategy() const { return survey.empty() ? lanes : survey; }

    bool isComplete() const
    {
        return !lanes.empty() && (hasEnded || std::ranges::all_of(lanes, &LaneResult::isComplete));
    }
};

} // namespace slicewise
