#pragma once

#include "gpu/core/stage.h"
#include "gpu/cpu/rows.h"

namespace slicewise::cpu {

template <class Real>
RowsPointer<Real> appendEdges(RowsPointer<Real> chain, const Stage& edges);

// The squared gradients themselves, from which an automatic threshold is made.
template <class Real>
RowsPointer<Real> appendSquares(RowsPointer<Real> chain, const Stage& edges);

} // namespace slicewise::cpu
