#pragma once

#include "gpu/lab/comparison.h"
#include "gpu/lab/units.h"

#include <string>

namespace slicewise {

// "48 slices", or "the first 32 of 5,000 slices".
std::string slicesUsedText(const Comparison& comparison);

// The name of the back end, as it stands beside every figure: "CUDA" or "CPU".
std::string backendText(const std::string& backend);

// 0xRRGGBB: one colour for each phase, the same everywhere and safe for colour-blind readers.
std::uint32_t phaseRgb(Phase phase);

// "ahead", "level" or "4.8x slower": where the lane stands once through. Empty until it has a time.
std::string standingText(const Comparison& comparison, const LaneResult& lane);

} // namespace slicewise
