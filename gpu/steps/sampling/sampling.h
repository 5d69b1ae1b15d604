#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"

namespace slicewise {

// What rotate and interp2 share: the value of a plane between its pixels. A sampler is a struct
// with
//
//     template <class Real, int Taps> Spot<Real, Taps> spotOf(int x, int y, int plane) const;
//     bool isSameForEveryPlane() const;
//     static constexpr bool keepsType; // Otherwise the result is floating-point.
//
// Each method is named by its number of taps along an axis.
enum class Sampling { Nearest = 1, Linear = 2, Cubic = 4 };

// A coordinate, counted from 0.
template <class Real>
struct Coordinate {
    int whole;
    Real fraction;
};

// A tap that weighs 0 is never read. So it may lie outside the plane, and a NaN there spoils
// nothing.
template <class Real, int Taps>
struct AxisWeights {
    int first;
    Real weights[Taps];
};

template <class Real, int Taps>
struct Spot {
    AxisWeights<Real, Taps> x;
    AxisWeights<Real, Taps> y;
    Real start; // Of the sum: what lies outside, or else -0, which changes no bit of any value.
};

// The cubic is Keys', with a = -0.5. A tie between two nearest pixels takes the higher index.
template <int Taps, class Real>
SLICEWISE_PORTABLE AxisWeights<Real, Taps> weightsAt(Coordinate<Real> at)
{
    const Real t = at.fraction;
    const Real half(0.5);
    if constexpr (Taps == 1)
        return {at.whole + (t >= half), {1}};
    else if constexpr (Taps == 2)
        return {at.whole, {1 - t, t}};
    else
        return {at.whole - 1,
                {half * t * (t * (2 - t) - 1), half * (t * t * (3 * t - 5) + 2),
                 half * t * (t * (4 - 3 * t) + 1), half * t * t * (t - 1)}};
}

template <class T, class Real, int Taps>
SLICEWISE_PORTABLE Real valueAt(const Plane& plane, const Spot<Real, Taps>& spot, int sample)
{
    const int samples = plane.shape.samples;
    const std::ptrdiff_t corner = std::ptrdiff_t(plane.pitch) * spot.y.first
                                  + std::ptrdiff_t(sizeof(T)) * (spot.x.first * samples + sample);
    Real sum = spot.start;
    for (int j = 0; j < Taps; ++j) {
        for (int i = 0; i < Taps; ++i) {
            const Real weight = spot.y.weights[j] * spot.x.weights[i];
            const std::ptrdiff_t offset = corner + std::ptrdiff_t(plane.pitch) * j
                                          + std::ptrdiff_t(sizeof(T)) * (i * samples);
#ifdef __CUDA_ARCH__
            // Unlike a branch, a selection leaves all the loads in flight together. A tap that is
            // left out adds -0.
            const bool isRead = weight != 0;
            const Real value =
                isRead ? static_cast<Real>(__ldg(reinterpret_cast<const T*>(plane.data + offset)))
                       : Real(0);
            sum = fma(isRead ? weight : Real(-0.0), value, sum);
#else
            if (weight != 0)
                sum += weight * static_cast<Real>(*reinterpret_cast<const T*>(plane.data + offset));
#endif
        }
    }
    return sum;
}

// Calls visitor with the number of taps as a constant.
template <class Visitor>
void visitTaps(Sampling method, Visitor visitor)
{
    if (method == Sampling::Nearest)
        visitor(std::integral_constant<int, 1>());
    else if (method == Sampling::Linear)
        visitor(std::integral_constant<int, 2>());
    else
        visitor(std::integral_constant<int, 4>());
}

} // namespace slicewise
