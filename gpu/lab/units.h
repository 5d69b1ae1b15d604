#pragma once

#include <cstdint>
#include <string>

namespace slicewise {

// Three significant digits and a unit: "184 µs", "40.0 MB".
std::string durationText(double seconds);
std::string bytesText(std::uint64_t bytes);

// "4.8x", "1.25x", "208x"
std::string ratioText(double ratio);

// "2,000", and with a noun "1 slice" or "2,000 slices".
std::string countText(std::uint64_t count);
std::string countText(std::uint64_t count, const std::string& noun);

} // namespace slicewise
