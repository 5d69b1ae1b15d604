#pragma once

#include "gpu/lab/comparison.h"

namespace slicewise {

// Times large plain copies. A rate stays 0 if there is not the memory to measure it.
Ceilings measureCeilings(Device& device);

} // namespace slicewise
