#pragma once

#include "gpu/inject/channel.h"
#include "gpu/inject/observer/cupti_library.h"

namespace slicewise::watch {

// Has CUPTI time the GPU's work, and passes its records on until the program exits. Both arguments
// must last as long. It may be called once.
CUptiResult followActivity(const Cupti& cupti, Channel& channel);

} // namespace slicewise::watch
