#pragma once

#include "gpu/core/plane.h"
#include "gpu/core/resize_window.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

void launchThinResizePass(const ResizeAxis& axis, const Batch& in, const Batch& out,
                          const Launcher& launcher);

} // namespace slicewise::cuda
