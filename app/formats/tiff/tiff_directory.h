#pragma once

#include "app/io/stack_info.h"

namespace slicewise {

// The tags of one page.
struct TiffDirectory {
    bool isBig = false;
    Shape shape;
    bool isDeflated = false;
    int rowsPerStrip = 1;
    std::vector<std::uint64_t> stripBytes;
    std::string description;
    Calibration calibration;
    bool isWhiteZero = false;
    int orientation = 1;
    std::optional<double> noData = {};
    std::string record = {};
    std::vector<std::string> imageJBlocks = {};

    // For this place in the file. Its strips lie back to back, and next is 0 for the last page.
    // The length does not depend on the three offsets, and is a multiple of 16.
    std::string encode(std::uint64_t at, std::uint64_t strips, std::uint64_t next) const;
};

// 16 bytes, which the first directory follows.
std::string tiffHeader(bool isBig);

} // namespace slicewise
