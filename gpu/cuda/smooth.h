#pragma once

#include "gpu/core/plane.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

// The 2 * radius + 1 weights are on the device.
template <class Real>
void launchSmoothing(const Real* weights, int radius, const Batch& in, const Batch& out,
                     const Launcher& launcher);

} // namespace slicewise::cuda
