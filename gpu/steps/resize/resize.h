#pragma once

#include "gpu/core/stage.h"
#include "gpu/steps/resize/method.h"

namespace slicewise {

class Planner;

struct ResizeOp {
    static constexpr const char* name = "resize";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

    double scaleX = 1;
    double scaleY = 1;
    Method method = Method::Bicubic;
    bool antialias = true;
    bool verticalOnTie = true;

    bool verticalFirst() const { return scaleY == scaleX ? verticalOnTie : scaleY < scaleX; }
};

// Adds the stage of resize(factor).
void addScaling(Planner& planner, double factor);

} // namespace slicewise
