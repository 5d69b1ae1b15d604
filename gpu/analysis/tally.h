#pragma once

#include "gpu/core/plane.h"

#include <cmath>

namespace slicewise {

// Which of each pixel's samples are looked at.
struct SampleRange {
    int first = 0;
    int count = 1;
};

// Of the finite values.
struct Tally {
    double low = INFINITY;
    double high = -INFINITY;
    double count = 0;
    double sumOfSquares = 0;

    SLICEWISE_PORTABLE void add(double value)
    {
        if (std::isfinite(value))
            add({value, value, 1, value * value});
    }

    SLICEWISE_PORTABLE void add(const Tally& more)
    {
        low = more.low < low ? more.low : low;
        high = more.high > high ? more.high : high;
        count += more.count;
        sumOfSquares += more.sumOfSquares;
    }

    double rms() const { return count > 0 ? std::sqrt(sumOfSquares / count) : 0; }
};

// Equal bins, with one more at each end for what lies outside them.
struct Bins {
    static constexpr int most = 4096;

    double low = 0;
    double width = 1;
    int count = 1;

    // Of a finite value, from 0 to count + 1.
    SLICEWISE_PORTABLE int slotOf(double value) const
    {
        const double bin = (value - low) / width;
        return bin < 0 ? 0 : bin < count ? static_cast<int>(bin) + 1 : count + 1;
    }

    double edge(double bin) const { return low + bin * width; }
};

// Points at even steps along a line, in pixels from the plane's corner.
struct LinePoints {
    double x = 0;
    double y = 0;
    double stepX = 0;
    double stepY = 0;

    // The value of the pixel that holds the point, or NaN outside the plane.
    SLICEWISE_PORTABLE double valueAt(const Plane& plane, int point, int sample) const
    {
        const double column = x + point * stepX;
        const double row = y + point * stepY;
        if (!(column >= 0 && column < plane.shape.width && row >= 0 && row < plane.shape.height))
            return NAN;
        return visitType(plane.shape.type, [&](auto pixel) {
            return static_cast<double>(plane.row<decltype(pixel)>(
                static_cast<int>(row))[static_cast<int>(column) * plane.shape.samples + sample]);
        });
    }
};

} // namespace slicewise
