#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

// Throws DeviceUnavailable, with the cause, if there is no card that this build can use.
std::unique_ptr<Device> openDevice();

} // namespace slicewise::cuda
