#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

struct ConvertOp {
    static constexpr const char* name = "convert";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    int divisor = 1; // Turns a sum into a mean, in the sum's own type.
};

// A conversion that maps one range of values to another, in float64.
struct RangeMapOp {
    static constexpr const char* name = "convert-range";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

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
