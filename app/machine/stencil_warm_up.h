#pragma once

#include "gpu/core/device.h"

namespace slicewise {

// Loading NVRTC takes as long as a compilation. This does it once, on another thread, for a user
// who is about to choose or type a stencil.
void warmUpStencils(const Capabilities& device);

} // namespace slicewise
