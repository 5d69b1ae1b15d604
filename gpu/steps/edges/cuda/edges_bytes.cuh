#pragma once

// A threshold on uint8 moves two bytes a pixel, so arithmetic limits it. Whole numbers this small
// are exact in any order, which allows a shorter way to the same answer as sobel.cuh.
//
// Take the sums of the four 2 x 2 boxes that hold a pixel, and let u and v be their differences
// along the two diagonals. Then gx = u + v and gy = u - v, so the squared gradient is 2(u² + v²).

#include "gpu/steps/edges/cuda/loaded_row.cuh"
#include "gpu/steps/edges/cuda/sobel.cuh"

namespace slicewise::cuda {

// Each sum has 2^23 added, which the differences cancel.
template <bool Valid, int Columns>
__device__ __forceinline__ void sumBoxes(const LoadedRow<std::uint8_t, Columns>& upper,
                                         const LoadedRow<std::uint8_t, Columns>& lower,
                                         float (&boxes)[Columns + 1])
{
    unsigned pairs[Columns / 2]; // Two columns of both rows.
#pragma unroll
    for (int i = 0; i < Columns / 2; ++i) {
        pairs[i] = __byte_perm(upper.words.values[i / 2], lower.words.values[i / 2],
                               i % 2 ? 0x7362 : 0x5140);
    }
#pragma unroll
    for (int i = 0; i < Columns - 1; ++i) {
        const unsigned box =
            i % 2 ? __byte_perm(pairs[i / 2], pairs[i / 2 + 1], 0x5432) : pairs[i / 2];
        boxes[Valid ? i : i + 1] = __uint_as_float(__dp4a(box, 0x01010101U, twoTo23));
    }
    const unsigned neighbours = twoTo23 + upper.neighbour + lower.neighbour;
    const unsigned lasts = upper.last + lower.last;
    const unsigned rightmost = pairs[Columns / 2 - 1];
    if constexpr (Valid) {
        boxes[Columns - 1] = __uint_as_float(__dp4a(rightmost, 0x01010000U, neighbours));
        boxes[Columns] = __uint_as_float(neighbours + lasts);
    } else {
        boxes[0] = __uint_as_float(__dp4a(pairs[0], 0x00000101U, neighbours));
        boxes[Columns] = __uint_as_float(__dp4a(rightmost, 0x01010000U, twoTo23 + lasts));
    }
}

template <bool Valid, int Columns, int Rows>
__device__ __forceinline__ void
thresholdBytes(const LoadedRow<std::uint8_t, Columns> (&loaded)[Rows + 2], float limit,
               Pack<std::uint8_t, Columns> (&results)[Rows])
{
    const float halfLimit = floorf(limit / 2);
    float boxes[2][Columns + 1];
    sumBoxes<Valid>(loaded[0], loaded[1], boxes[0]);
#pragma unroll
    for (int y = 0; y < Rows; ++y) {
        const auto& above = boxes[y % 2];
        auto& below = boxes[1 - y % 2];
        sumBoxes<Valid>(loaded[y + 1], loaded[y + 2], below);
        float margins[Columns];
#pragma unroll
        for (int i = 0; i < Columns; ++i) {
            const float u = below[i + 1] - above[i];
            const float v = above[i + 1] - below[i];
            margins[i] = fmaf(-u, u, fmaf(-v, v, halfLimit));
        }
#pragma unroll
        for (int i = 0; i < Columns; i += 4) {
            const std::uint32_t marks = marksOfNegatives(margins + i);
            memcpy(results[y].values + i, &marks, sizeof(marks));
        }
    }
}

} // namespace slicewise::cuda
