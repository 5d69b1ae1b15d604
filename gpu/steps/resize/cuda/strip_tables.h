#pragma once

#include "gpu/core/table_store.h"
#include "gpu/steps/resize/cuda/strip.h"
#include "gpu/steps/resize/taps.h"

#include <optional>

namespace slicewise::cuda {

struct StripProblem {
    const AxisTaps& horizontal;
    const AxisTaps& vertical;
    Shape out; // Of the kernel, so without the rim that a valid border drops.
    StripOutput output = StripOutput::Resized;
};

// Nothing if there are too many taps, if the vertical ones ever step back, or if the source under a
// strip does not fit in shared memory.
template <class Real>
std::optional<StripTables<Real>> makeStripTables(const StripProblem& problem, TableStore& device);

} // namespace slicewise::cuda
