#pragma once

#include "gpu/lab/comparison.h"

#include <string>

namespace slicewise {

// Three significant digits and a unit: "184 µs", "40.0 MB".
std::string durationText(double seconds);
std::string bytesText(std::uint64_t bytes);

// "2,000", and with a noun "1 slice" or "2,000 slices".
std::string countText(std::uint64_t count);
std::string countText(std::uint64_t count, const std::string& noun);

// "48 slices", or "the first 32 of 5,000 slices".
std::string slicesUsedText(const Comparison& comparison);

// The name of the back end, as it stands beside every figure: "CUDA" or "CPU".
std::string backendText(const std::string& backend);

} // namespace slicewise
