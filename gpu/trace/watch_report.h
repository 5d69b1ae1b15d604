#pragma once

#include "gpu/lab/statistics.h"
#include "gpu/trace/origin.h"
#include "gpu/trace/trace.h"

#include <memory>
#include <optional>

namespace slicewise::watch {

enum class Kind {
    RepeatedAllocation,
    RepeatedPinning,
    RepeatedSetup,
    PageableCopy,
    SmallCopies,
    RoundTrip,
    NeedlessWait,
    Leak,
};

inline constexpr Names<Kind, 8> kindNames{{{
    {Kind::RepeatedAllocation, "repeated-allocation"},
    {Kind::RepeatedPinning, "repeated-pinning"},
    {Kind::RepeatedSetup, "repeated-setup"},
    {Kind::PageableCopy, "pageable-copy"},
    {Kind::SmallCopies, "small-copies"},
    {Kind::RoundTrip, "round-trip"},
    {Kind::NeedlessWait, "needless-wait"},
    {Kind::Leak, "leak"},
}}};

struct SourceLines {
    int firstLine = 0;
    std::vector<std::string> lines;
};

struct Finding {
    Kind kind = Kind::RepeatedAllocation;
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    Place place;
    std::vector<Place> callers;      // Outwards, on the way that wastes the most.
    std::vector<Place> otherCallers; // Other lines that lead straight to its place.
    double leastSaved = 0;           // Seconds, predicted for the whole run.
    double mostSaved = 0;
    std::string advice;

    int process = 0;         // The one that has the most of it.
    std::vector<int> labels; // Of its spans, in that process's trace.
    SourceLines source;      // Round its line, if the file could be read.

    double likelySaved() const { return (leastSaved + mostSaved) / 2; }
};

struct ProcessReport {
    struct Bin {
        PhaseTimes seconds;
        std::uint64_t mostBytes = 0; // Of device memory.
        std::uint64_t iterations = 0;
    };

    std::string name;
    std::uint64_t iterations = 0;
    double secondsEach = 0;
    double shownFrom = 0; // The start of a late iteration whose spans the trace has.
    double binSeconds = 0;
    std::vector<Bin> bins; // From the end of CUDA's start, as the trace's times are.
    std::shared_ptr<const Trace> trace;
};

// Runs with freed blocks reused, against as many as the program is.
struct Tried {
    Estimate asIs; // Seconds.
    Estimate changed;
    Estimate gain;            // Of each pair of runs.
    std::optional<int> pairs; // A saved watch need not state these two.
    std::optional<std::uint64_t> blocksReused;
    bool hasSameOutput = false;
    bool variesByItself = false; // The runs as it is differ from each other.
};

inline constexpr std::size_t mostProcessesShown = 4;

struct WatchReport {
    std::vector<std::string> command;
    std::optional<int> exitStatus; // Nothing while it runs. A signal gives 128 plus its number.
    bool usedCuda = false;
    std::string problem; // Why nothing could be watched, if that is known.
    std::string device;
    std::string date;
    double seconds = 0; // From the end of CUDA's start.
    std::uint64_t calls = 0;
    std::uint64_t lostRecords = 0;
    std::string verdict;
    std::vector<std::string> notes;
    std::vector<Finding> findings;        // The largest saving first.
    std::vector<ProcessReport> processes; // The few with the most calls, and those in that order.
    std::optional<Tried> tried;

    std::uint64_t iterations() const
    {
        return processes.empty() ? 0 : processes.front().iterations;
    }
};

} // namespace slicewise::watch
