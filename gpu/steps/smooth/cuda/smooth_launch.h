#pragma once

#include "gpu/core/plane.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

// Each pixel takes a load and a multiply-add for every tap of two passes.
inline Effort smoothingEffort(int radius, const Shape& plane)
{
    return {(30 + 4.0 * (2 * radius + 1)) * static_cast<double>(plane.elements()),
            needsDouble(plane.type)};
}

// The 2 * radius + 1 weights are on the device.
template <class Real>
void launchSmoothing(const Real* weights, int radius, const Batch& in, const Batch& out,
                     const Launcher& launcher);

} // namespace slicewise::cuda
