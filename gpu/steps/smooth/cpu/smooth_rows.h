#pragma once

#include "gpu/core/stage.h"
#include "gpu/cpu/rows.h"

namespace slicewise::cpu {

template <class Real>
RowsPointer<Real> appendSmoothing(RowsPointer<Real> chain, const Stage& smooth);

} // namespace slicewise::cpu
