#pragma once

#include "gpu/core/plane.h"
#include "gpu/cuda/launcher.h"
#include "gpu/steps/resize/resize_window.h"

namespace slicewise::cuda {

// The room that a pass needs for each plane, to keep its sums between launches. It is mostly 0.
std::size_t partialSumBytes(const ResizeAxis& axis, const Shape& out);

void launchThinResizePass(const ResizeAxis& axis, const Batch& in, const Batch& out,
                          std::byte* partialSums, const Launcher& launcher);

} // namespace slicewise::cuda
