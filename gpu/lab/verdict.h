#pragma once

#include "gpu/lab/comparison.h"

#include <optional>

namespace slicewise {

struct Verdict {
    std::optional<std::size_t> winner; // A lane. None if the best two cannot be told apart.
    bool identical = false;
    std::string headline;
    std::string advice;

    std::string text() const { return advice.empty() ? headline : headline + " " + advice; }
};

// Their intervals do not overlap, and the lead is more than drift would give.
bool isClearlyFaster(const LaneResult& fast, const LaneResult& slow);

// Before the comparison is complete, the verdict says what is known so far.
Verdict judge(const Comparison& comparison);

// What set-up is paid back against: the per-iteration lane, or else the slowest. Null if none ran.
const LaneResult* baselineOf(std::span<const LaneResult> lanes);

// After how many slices the lane's extra set-up is paid back. Nothing if it is no faster.
std::optional<double> breakEvenSlices(const LaneResult& lane, const LaneResult& baseline,
                                      int slices);

} // namespace slicewise
