#pragma once

#include "gpu/lab/comparison.h"
#include "gpu/lab/units.h"

#include <string>

namespace slicewise {

// "48 slices", or "the first 32 of 5,000 slices".
std::string slicesUsedText(const Comparison& comparison);

// The name of the back end, as it stands beside every figure: "CUDA" or "CPU".
std::string backendText(const std::string& backend);

} // namespace slicewise
