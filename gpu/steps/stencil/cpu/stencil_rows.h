#pragma once

#include "gpu/cpu/rows.h"
#include "gpu/steps/stencil/stencil_op.h"

namespace slicewise::cpu {

// The result refers to the stage.
template <class Real>
RowsPointer<Real> appendStencil(RowsPointer<Real> chain, const Stage& stencil);

} // namespace slicewise::cpu
