#pragma once

// The one order of operations for every CUDA kernel that finds edges.

#include "gpu/core/arithmetic.h"
#include "gpu/cuda/pack.h"

#include <cstring>

namespace slicewise::cuda {

// How far a square lies above the smallest normal float, in steps of one bit. Smaller squares wrap
// round, so one comparison with normalFloats serves both ends of the range.
__device__ __forceinline__ unsigned placeAmongNormals(float squared)
{
    return __float_as_uint(squared) - 0x00800000;
}

inline constexpr unsigned normalFloats = 0x7F000000;

template <class Real>
struct Gradient {
    Real x;
    Real y;

    __device__ __forceinline__ Real squared() const { return fma(x, x, y * y); }
    __device__ __forceinline__ double wideSquared() const { return wideSquare(x, y, squared()); }

    // A quick test. If it holds, the square is finite and not lost.
    __device__ __forceinline__ bool hasOrdinarySquare() const
    {
        if constexpr (std::is_same_v<Real, float>)
            return __builtin_expect(placeAmongNormals(squared()) < normalFloats, 1);
        else
            return isfinite(squared());
    }

    __device__ __forceinline__ bool isAbove(double limit) const
    {
        return hasOrdinarySquare() ? squared() > Real(limit) : wideSquared() > limit;
    }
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

// Of any gradient. One whose square would leave float's range is scaled by a power of two first.
__device__ __forceinline__ float scaledMagnitudeOf(Gradient<float> gradient)
{
    const bool isTiny = gradient.squared() < std::numeric_limits<float>::min();
    const bool isHuge = gradient.squared() > std::numeric_limits<float>::max();
    const float scale = isTiny ? 0x1p100F : isHuge ? 0x1p-70F : 1;
    const float inverse = isTiny ? 0x1p-100F : isHuge ? 0x1p70F : 1;
    return magnitudeOf(Gradient<float>{gradient.x * scale, gradient.y * scale}.squared()) * inverse;
}

// HasAnyRange is false for integer pixels, whose squared gradients always fit.
template <bool HasAnyRange, class Real, int Count>
__device__ __forceinline__ void magnitudesOf(const Gradient<Real> (&gradients)[Count],
                                             Real (&magnitudes)[Count])
{
#pragma unroll
    for (int i = 0; i < Count; ++i)
        magnitudes[i] = magnitudeOf(gradients[i].squared());
    if constexpr (HasAnyRange && std::is_same_v<Real, float>) {
        unsigned furthest = 0;
#pragma unroll
        for (int i = 0; i < Count; ++i)
            furthest = max(furthest, placeAmongNormals(gradients[i].squared()));
        if (__builtin_expect(furthest < normalFloats, 1))
            return;
        // Flat regions are common and come this far too, but their zeros are right.
        unsigned allBits = 0;
#pragma unroll
        for (int i = 0; i < Count; ++i)
            allBits |= __float_as_uint(gradients[i].x) | __float_as_uint(gradients[i].y);
        if (__uint_as_float(allBits) == 0)
            return;
#pragma unroll
        for (int i = 0; i < Count; ++i)
            magnitudes[i] = scaledMagnitudeOf(gradients[i]);
    }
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
