#pragma once

#include <cstdint>
#include <span>

namespace slicewise {

// The input of a grid, or what one stage makes of it.
struct GridArray {
    int grid = 0;
    int stage = 0; // 0 is the input.
    int rows = 0;
    std::uint64_t rowBytes = 0;
    std::uint64_t pitch = 0;

    bool operator==(const GridArray&) const = default;
    std::uint64_t bytes() const { return pitch * rows; }
    std::uint64_t paddingBytes() const { return (pitch - rowBytes) * rows; }
};

struct ArrayTotals {
    std::uint64_t bytes = 0;
    std::uint64_t paddingBytes = 0;

    double paddingPercent() const
    {
        return bytes == 0 ? 0 : 100 * double(paddingBytes) / double(bytes);
    }
};

inline ArrayTotals totalsOf(std::span<const GridArray> arrays)
{
    ArrayTotals totals;
    for (const GridArray& array : arrays)
        totals = {totals.bytes + array.bytes(), totals.paddingBytes + array.paddingBytes()};
    return totals;
}

} // namespace slicewise
