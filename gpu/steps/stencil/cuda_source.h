#pragma once

#include "gpu/steps/stencil/stencil_op.h"

namespace slicewise {

// A stencil stage's kernels, written from its tree: none of the user's text is in them. Sizes and
// the values of parameters are arguments, so they change nothing here.
struct StencilSource {
    std::string text;
    int rowsPerThread = 1;
    int instructionsPerPixel = 1; // Roughly.

    // It always has the first. The others are null where they are left out.
    const char* kernel = "stencil";
    const char* quadKernel = nullptr; // Four columns a thread, for aligned rows.
    const char* tableKernel = nullptr;
};

StencilSource cudaSourceOf(const Stage& stage, Kernels kernels = Kernels::Fastest);

// The Job that those kernels take. If the stencil reads the slices' indices, they must be evenly
// spaced.
std::vector<std::byte> stencilArguments(const StencilOp& op, const Batch& in, const Batch& out,
                                        const Extras& extras, int firstRow, int endRow);

} // namespace slicewise
