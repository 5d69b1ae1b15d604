#pragma once

#include "gpu/core/device.h"
#include "gpu/recipe/plan.h"

namespace slicewise {

// A recipe's kernels for planes of one shape on one device.
struct Program {
    static constexpr int input = -1; // In place of a step: what the chain starts from.

    struct Step {
        std::unique_ptr<Kernel> kernel;
        Shape out;
        int source = input;
        bool reduces = false;
    };

    struct Chain {
        std::vector<Step> steps;
        std::vector<int> results; // Steps, by level of a pyramid. A reduction's chain has none.

        // Which result a step makes, if it makes one.
        std::optional<int> levelOf(int step) const;
    };

    // Throws OutOfMemory if even one plane could not fit.
    Program(Device& device, Plan planned, bool fused, const Preparation& how);

    Plan plan;
    LostValues* lost; // As its Preparation had it.
    Chain forSlice;
    Chain forTotal;                // If the recipe reduces.
    std::unique_ptr<Kernel> clear; // Starts a reduction.
};

} // namespace slicewise
