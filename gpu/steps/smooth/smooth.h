#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

// Its output has the floating-point type in which its input is computed, or else that of its input.
struct SmoothOp {
    static constexpr const char* name = "smooth";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    double sigma = 1;

    int radius() const { return static_cast<int>(std::ceil(2 * sigma)); }
    // MATLAB's imgaussfilt along one axis: an odd number of weights that add up to 1.
    std::vector<double> taps() const;
};

} // namespace slicewise
