#pragma once

#include "gpu/core/device.h"

namespace slicewise::cpu {

// Works on host memory in place, so it has no uploads or downloads, and imitates none.
std::unique_ptr<Device> openDevice();

} // namespace slicewise::cpu
