#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

class Planner;

struct GrayOp {
    static constexpr const char* name = "gray";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;
};

// Adds the stage that turns colour to grey, if the planes have colour.
void addGray(Planner& planner);

} // namespace slicewise
