#pragma once

#include "gpu/expression/stencil.h"

namespace slicewise::cpu {

// One operation of a stencil on whole rows, with the best instructions that this processor has.
// It may read and write up to the next multiple of widestVector. out may be an operand.
void applyToRows(Stencil::Op op, const float* a, const float* b, int count, float* out);
void applyToRows(Stencil::Op op, const double* a, const double* b, int count, double* out);

} // namespace slicewise::cpu
