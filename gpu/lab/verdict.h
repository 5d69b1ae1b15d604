#pragma once

#include "gpu/lab/comparison.h"

#include <optional>

namespace slicewise {

// Before the comparison is complete, the verdict says what is known so far.
Verdict judge(const Comparison& comparison);

// The best two lanes are neither apart nor close, once through or over repeated passes.
bool isTooNoisy(const Comparison& comparison);

// What set-up is paid back against: the per-iteration lane, or else the slowest. Null if none ran.
const LaneResult* baselineOf(std::span<const LaneResult> lanes);

// After how many slices the lane's extra set-up is paid back. Nothing if it is no faster.
std::optional<double> breakEvenSlices(const LaneResult& lane, const LaneResult& baseline,
                                      int slices);

} // namespace slicewise
