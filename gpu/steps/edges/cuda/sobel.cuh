#pragma once

// What the hand-written kernels that find edges share.

#include "gpu/cuda/pack.h"
#include "gpu/steps/edges/device/gradient.cuh"

#include <cstring>

namespace slicewise::cuda {

// Four bytes: 255 where the value's sign is set, else 0. prmt spreads a sign over a byte.
__device__ __forceinline__ std::uint32_t marksOfNegatives(const float* values)
{
    const auto spreadSigns = [](float first, float second) {
        std::uint32_t bytes;
        asm("prmt.b32 %0, %1, %2, 0xFB;"
            : "=r"(bytes)
            : "r"(__float_as_uint(first)), "r"(__float_as_uint(second)));
        return bytes;
    };
    return __byte_perm(spreadSigns(values[0], values[1]), spreadSigns(values[2], values[3]),
                       0x5410);
}

// Four bytes: 255 where the value is above the limit, else 0.
__device__ __forceinline__ std::uint32_t marksOf(const float* squared, float limit)
{
    // A NaN that comes out of an addition is always positive.
    const float margins[] = {limit - squared[0], limit - squared[1], limit - squared[2],
                             limit - squared[3]};
    return marksOfNegatives(margins);
}

__device__ __forceinline__ std::uint32_t marksOf(const double* squared, double limit)
{
    std::uint32_t bytes = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i)
        bytes |= squared[i] > limit ? 0xFFU << (8 * i) : 0;
    return bytes;
}

template <class Real, bool Thresholds>
using EdgePixel = std::conditional_t<Thresholds, std::uint8_t, Real>;

// A threshold on pixels of any range must be an ordinary one: see isOrdinaryLimit().
template <bool Thresholds, bool HasAnyRange, class Real, int Columns>
__device__ __forceinline__ auto edgePixelsOf(const Gradient<Real> (&gradients)[Columns], Real limit)
{
    Pack<EdgePixel<Real, Thresholds>, Columns> results;
    if constexpr (Thresholds) {
#pragma unroll
        for (int i = 0; i < Columns; i += 4) {
            const Real squared[] = {gradients[i].squared(), gradients[i + 1].squared(),
                                    gradients[i + 2].squared(), gradients[i + 3].squared()};
            const std::uint32_t marks = marksOf(squared, limit);
            memcpy(results.values + i, &marks, sizeof(marks));
        }
    } else {
        magnitudesOf<HasAnyRange>(gradients, results.values);
    }
    return results;
}

// The two rows above the one that a thread reads next, as it walks down Count columns.
template <class Real, int Count>
struct SobelWindow {
    using Row = Real[Count + 2]; // With a neighbour at either end.

    Row above = {};
    Row middle = {};

    __device__ __forceinline__ void push(const Row& below)
    {
#pragma unroll
        for (int i = 0; i < Count + 2; ++i) {
            above[i] = middle[i];
            middle[i] = below[i];
        }
    }

    // Gives the gradients of the row above the new one.
    __device__ __forceinline__ void push(const Row& below, Gradient<Real> (&gradients)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; ++i)
            gradients[i] = sobel(above + i, middle + i, below + i);
        push(below);
    }
};

} // namespace slicewise::cuda
