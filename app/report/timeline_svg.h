#pragma once

#include "gpu/lab/comparison.h"

namespace slicewise {

// The start of one pass of each lane, on one scale. Empty if no lane has a trace.
std::string timelineSvg(const Comparison& comparison);

} // namespace slicewise
