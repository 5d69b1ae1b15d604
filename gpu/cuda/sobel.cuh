#pragma once

// The one order of operations for every CUDA kernel that finds edges.

#include "gpu/cuda/pack.h"

#include <cstring>

namespace slicewise::cuda {

template <class Real>
struct Gradient {
    Real x;
    Real y;

    __device__ __forceinline__ Real squared() const { return fma(x, x, y * y); }
};

// Each pointer is to the left one of three neighbours. Differences come first: they are exact
// where neighbours are close, and an offset common to all pixels cancels.
template <class Real>
__device__ __forceinline__ Gradient<Real> sobel(const Real* above, const Real* middle,
                                                const Real* below)
{
    return {
        fma(Real(2), middle[2] - middle[0], (above[2] - above[0]) + (below[2] - below[0])),
        fma(Real(2), below[1] - above[1], (below[0] - above[0]) + (below[2] - above[2])),
    };
}

// The hardware's square root is one instruction, and within one unit in the last place.
__device__ __forceinline__ float magnitudeOf(float squared)
{
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(squared));
    return root;
}

__device__ __forceinline__ double magnitudeOf(double squared)
{
    return sqrt(squared);
}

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

template <bool Thresholds, class Real, int Columns>
__device__ __forceinline__ auto edgePixelsOf(const Real (&squared)[Columns], Real limit)
{
    Pack<EdgePixel<Real, Thresholds>, Columns> results;
#pragma unroll
    for (int i = 0; i < Columns; ++i) {
        if constexpr (!Thresholds) {
            results.values[i] = magnitudeOf(squared[i]);
        } else if (i % 4 == 0) {
            const std::uint32_t marks = marksOf(squared + i, limit);
            memcpy(results.values + i, &marks, sizeof(marks));
        }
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

    // Gives the squared gradients of the row above the new one.
    __device__ __forceinline__ void push(const Row& below, Real (&squared)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; ++i)
            squared[i] = sobel(above + i, middle + i, below + i).squared();
        push(below);
    }
};

} // namespace slicewise::cuda
