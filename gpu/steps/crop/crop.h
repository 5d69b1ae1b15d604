#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

struct CropOp {
    static constexpr const char* name = "crop";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    PixelBox box;
};

} // namespace slicewise
