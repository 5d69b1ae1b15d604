#pragma once

#include "gpu/analysis/operations.h"

namespace slicewise {

// Folds every plane of its input, in order, into the one plane of its output.
struct ReduceOp {
    static constexpr const char* name = "reduce";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    Reduction reduction = Reduction::Sum;
    bool hasCarries = false; // It also reads and writes carriesOf() its output.
};

} // namespace slicewise
