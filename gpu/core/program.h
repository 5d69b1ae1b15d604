#pragma once

#include "gpu/core/device.h"
#include "gpu/core/plan.h"

namespace slicewise {

// A recipe's kernels for planes of one shape on one device.
struct Program {
    struct Step {
        std::unique_ptr<Kernel> kernel;
        Shape out;
        bool reduces = false;
    };

    // Throws OutOfMemory if even one plane could not fit.
    Program(Device& device, Plan planned, bool fused);

    Plan plan;
    std::vector<Step> steps;
    std::unique_ptr<Kernel> clear; // Starts a reduction.
};

} // namespace slicewise
