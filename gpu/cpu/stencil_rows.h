#pragma once

#include "gpu/core/stage.h"
#include "gpu/cpu/rows.h"

namespace slicewise::cpu {

// The result refers to the stage.
template <class Real>
RowsPointer<Real> appendStencil(RowsPointer<Real> chain, const Stage& stencil);

} // namespace slicewise::cpu
