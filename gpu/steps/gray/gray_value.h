#pragma once

#include "gpu/core/arithmetic.h"

namespace slicewise {

inline constexpr double redWeight = 0.298936021293775;
inline constexpr double greenWeight = 0.587043074451121;
inline constexpr double blueWeight = 0.114020904255103;

// The definition of grey.
template <class T>
SLICEWISE_PORTABLE T grayInDouble(const T* rgb)
{
    return convertPixel<T>(redWeight * rgb[0] + greenWeight * rgb[1] + blueWeight * rgb[2]);
}

// This gives the bits of grayInDouble(). Most cards run float64 at 1/64 of their speed, so integers
// of up to 16 bits are weighed in fixed point, which settles all but one pixel in 8,000. Of a pixel
// with two samples the second is alpha, and so is the fourth of four.
template <class T>
SLICEWISE_PORTABLE T grayOf(const T* pixel, int samples)
{
    if (samples < 3)
        return pixel[0];
    if constexpr (sizeof(T) <= 2) {
        constexpr int fractionBits = 31;
        constexpr long long one = 1LL << fractionBits;
        // Red and green are each rounded down by less than 1, and blue takes up both. So the error
        // is less than twice the span of 16 bits.
        constexpr long long doubt = 1 << 17;
        constexpr auto red = static_cast<long long>(redWeight * one);
        constexpr auto green = static_cast<long long>(greenWeight * one);
        constexpr long long blue = one - red - green;
        const long long raised =
            red * pixel[0] + green * pixel[1] + blue * pixel[2] + one / 2 + doubt;
        if ((raised & (one - 1)) >= 2 * doubt)
            return static_cast<T>(raised >> fractionBits);
    }
    return grayInDouble(pixel);
}

} // namespace slicewise
