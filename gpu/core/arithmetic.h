#pragma once

// The order of operations that all kernels share, so that fused and separate steps give the same
// bits. The compilers are told not to contract, so a multiply-add is fused only where it says so.

#include "gpu/core/modes.h"
#include "gpu/core/pixel_type.h"

#include <cmath>
#include <limits>
#include <type_traits>

namespace slicewise {

// The type in which pixels of type T are computed.
template <class T>
using RealFor = std::conditional_t<std::is_same_v<T, float> || (sizeof(T) < 4), float, double>;

SLICEWISE_PORTABLE PixelType realTypeFor(PixelType type)
{
    return needsDouble(type) ? PixelType::Float64 : PixelType::Float32;
}

// c b a | a b c | c b a
SLICEWISE_PORTABLE int mirrorIndex(int index, int size)
{
    if (index >= 0 && index < size)
        return index;
    const int folded = (index < 0 ? -1 - index : index) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

template <class Real>
struct Range {
    Real low;
    Real high;
};

template <class Real>
SLICEWISE_PORTABLE Range<Real> integerRange(PixelType type)
{
    return visitType(type, [](auto pixel) {
        using Limits = std::numeric_limits<decltype(pixel)>;
        return Range<Real>{static_cast<Real>(Limits::lowest()), static_cast<Real>(Limits::max())};
    });
}

// Adding a whole half would carry the number just below 0.5 up to 1.
template <class Real>
inline constexpr Real almostHalf = Real(0.5) - std::numeric_limits<Real>::epsilon() / 4;

// Saturates, and moves the value so that truncating it rounds half away from zero.
template <class Real>
SLICEWISE_PORTABLE Real saturateForTruncation(Real value, Range<Real> range)
{
#ifdef __CUDA_ARCH__
    value = fmin(fmax(value, range.low), range.high);
#else // The same, in the form that host compilers vectorise.
    value = value > range.low ? value : range.low;
    value = value < range.high ? value : range.high;
#endif
    return value + std::copysign(almostHalf<Real>, value);
}

// What a value becomes when it is stored as an integer and read again.
template <class Real>
SLICEWISE_PORTABLE Real quantize(Real value, Range<Real> range)
{
    // Adding zero turns -0 into the +0 that a stored integer would give.
    return std::trunc(saturateForTruncation(value, range)) + Real(0);
}

template <class To, class Real>
SLICEWISE_PORTABLE To convertPixel(Real value)
{
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(value);
    } else {
        using Wide = std::common_type_t<Real, RealFor<To>>;
        constexpr Range<Wide> range{std::numeric_limits<To>::lowest(),
                                    std::numeric_limits<To>::max()};
        const Wide number = std::isnan(value) ? Wide(0) : Wide(value);
        return static_cast<To>(saturateForTruncation(number, range));
    }
}

// Whether the value lies beyond what convertPixel can give, even after rounding.
template <class To, class Real>
SLICEWISE_PORTABLE bool isClipped(Real value)
{
    if constexpr (std::is_floating_point_v<To>) {
        return std::isfinite(value) && !std::isfinite(static_cast<To>(value));
    } else {
        using Wide = std::common_type_t<Real, RealFor<To>>;
        return value <= Wide(std::numeric_limits<To>::lowest()) - Wide(0.5)
               || value >= Wide(std::numeric_limits<To>::max()) + Wide(0.5);
    }
}

// The values that conversions could not keep.
struct LostValues {
    unsigned long long clipped = 0; // The type is that of CUDA's atomicAdd.
    unsigned long long nans = 0;    // They became an integer's 0.

    template <class To, class Real>
    SLICEWISE_PORTABLE void note(Real value)
    {
        clipped += isClipped<To>(value);
        nans += std::is_integral_v<To> && std::isnan(value);
    }
};

// The value that any plane replaces.
template <class T>
SLICEWISE_PORTABLE T startOfReduction(Reduction reduction)
{
    using Limits = std::numeric_limits<T>;
    if (reduction != Reduction::Max && reduction != Reduction::Min)
        return T(0);
    if constexpr (Limits::has_quiet_NaN)
        return Limits::quiet_NaN();
    else
        return reduction == Reduction::Max ? Limits::lowest() : Limits::max();
}

template <class T>
SLICEWISE_PORTABLE T reducePixel(Reduction reduction, T total, T value)
{
    if (reduction != Reduction::Max && reduction != Reduction::Min)
        return static_cast<T>(total + value);
    bool replaces = reduction == Reduction::Max ? value > total : value < total;
    if constexpr (std::is_floating_point_v<T>)
        replaces = replaces || std::isnan(total);
    return replaces ? value : total;
}

// Kahan's summation: what rounding drops from the sum is carried into the next addition, so the
// error does not grow with the count.
template <class Real>
SLICEWISE_PORTABLE void addFiniteWithCarry(Real& sum, Real& carry, Real value)
{
    const Real wanted = value + carry;
    const Real before = sum;
    sum = before + wanted;
    carry = wanted - (sum - before);
}

// For any value. An infinity would leave a carry of NaN, and that would spoil the infinite sum.
template <class Real>
SLICEWISE_PORTABLE void addWithCarry(Real& sum, Real& carry, Real value)
{
    addFiniteWithCarry(sum, carry, value);
    carry = std::abs(carry) <= std::numeric_limits<Real>::max() ? carry : Real(0);
}

// Squared gradients are compared and rooted as floats. This tells where that fails: the square of
// a gradient below 1e-19 or above 1e19 has left float's range.
template <class Real>
SLICEWISE_PORTABLE bool isSquareLost(Real x, Real y, Real squared)
{
    using Limits = std::numeric_limits<Real>;
    constexpr bool isFloat = std::is_same_v<Real, float>;
    return isFloat && (squared > Limits::max() || (squared < Limits::min() && (x != 0 || y != 0)));
}

// The squared gradient, worked out again in float64 only where it was lost.
template <class Real>
SLICEWISE_PORTABLE double wideSquare(Real x, Real y, Real squared)
{
    return isSquareLost(x, y, squared) ? double(x) * x + double(y) * y : squared;
}

// Whether a square that is lost is sure to lie on the right side of this limit all the same.
template <class Real>
SLICEWISE_PORTABLE bool isOrdinaryLimit(double square)
{
    using Limits = std::numeric_limits<float>;
    return !std::is_same_v<Real, float> || (square >= Limits::min() && square < Limits::max());
}

// The largest Real that is not above the square, so that comparing with either gives one answer.
// A limit that is not ordinary stays as it is, for comparing with wideSquare().
template <class Real>
SLICEWISE_PORTABLE double squaredLimit(double square)
{
    if (!isOrdinaryLimit<Real>(square))
        return square;
    const auto nearest = static_cast<Real>(square);
    return nearest > square ? std::nextafter(nearest, Real(0)) : nearest;
}

// The square of the automatic threshold.
SLICEWISE_PORTABLE double automaticSquare(double sumOfFiniteSquares, double finiteCount)
{
    return finiteCount > 0 ? 4 * (sumOfFiniteSquares / finiteCount) : 0;
}

template <class Real>
SLICEWISE_PORTABLE double automaticLimit(double sumOfFiniteSquares, double finiteCount)
{
    return squaredLimit<Real>(automaticSquare(sumOfFiniteSquares, finiteCount));
}

} // namespace slicewise
