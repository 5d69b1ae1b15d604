#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

// The user's kernel sees rows and columns as the user does, though MATLAB stores them swapped.
struct TransposeOp {
    static constexpr const char* name = "transpose";
    static constexpr KernelMaker* cpuKernel = nullptr;
    static KernelMaker cudaKernel;
};

} // namespace slicewise
