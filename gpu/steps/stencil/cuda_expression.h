#pragma once

#include "gpu/expression/stencil.h"

namespace slicewise {

// The tree as one CUDA expression, with its order of operations. It relies on the code round it for
// I, the arrays A0 and so on, row, col, slice, job, Real, and the functions that CUDA lacks.
std::string cudaExpressionOf(const Stencil& stencil, bool inDouble);

// The definitions of those functions.
extern const char* const stencilFunctionsText;

// About how many instructions it takes, which is what a compilation's time goes by.
int weightOf(const Stencil& stencil);

} // namespace slicewise
