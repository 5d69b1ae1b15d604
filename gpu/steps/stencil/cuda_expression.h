#pragma once

#include "gpu/expression/stencil.h"

namespace slicewise {

// The tree as one CUDA expression, with its order of operations. It relies on the code round it for
// I, job, Real, square() and narrowed().
std::string cudaExpressionOf(const Stencil& stencil, bool inDouble);

} // namespace slicewise
