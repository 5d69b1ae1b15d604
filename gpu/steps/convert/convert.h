#pragma once

#include "gpu/core/stage.h"
#include "gpu/steps/convert/range_map.h"

namespace slicewise {

struct ConvertOp {
    static constexpr const char* name = "convert";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    int divisor = 1; // Turns a sum into a mean, in the sum's own type.
};

// A conversion that maps one range of values to another, in float64.
struct RangeMapOp {
    static constexpr const char* name = "convert-range";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    RangeMap map;
};

} // namespace slicewise
