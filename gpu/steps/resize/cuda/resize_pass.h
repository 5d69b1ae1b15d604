#pragma once

#include "gpu/core/plane.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

// One axis of a resize, with any number of taps. The tables are on the device.
template <class Real>
struct ResizePass {
    bool isVertical = true;
    int taps = 0;
    const int* first = nullptr;
    const Real* weights = nullptr; // Tap by tap, so that neighbouring outputs load together.
};

template <class Real>
void launchResizePass(const ResizePass<Real>& pass, const Batch& in, const Batch& out,
                      const Launcher& launcher);

} // namespace slicewise::cuda
