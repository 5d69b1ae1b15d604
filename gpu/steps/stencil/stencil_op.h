#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/stage.h"
#include "gpu/expression/stencil.h"

namespace slicewise {

struct StencilOp {
    static constexpr const char* name = "stencil";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    Stencil stencil;
    Border border = Border::Replicate;
    std::vector<ArrayOperand> arrays = {}; // In the stencil's order.

    // What a valid border drops at each side.
    Reach rim() const { return border == Border::Valid ? reachOf(stencil) : Reach(); }
};

} // namespace slicewise
