#pragma once

#include "gpu/core/portable.h"

namespace slicewise {

// Maps one range of values to another.
struct RangeMap {
    // low and width have been multiplied by unit, a power of two that keeps them from overflowing.
    double unit = 1;
    double low = 0;
    double width = 1;
    double outLow = 0;
    double outWidth = 1;

    // Multiplying first is exact for integers, so a value halfway between two results stays so.
    SLICEWISE_PORTABLE double operator()(double value) const
    {
        return outLow + (value * unit - low) * outWidth / width;
    }
};

} // namespace slicewise
