#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

// Throws DeviceUnavailable, with the cause, if there is no card that this build can use.
// The card becomes the calling thread's current one.
std::unique_ptr<Device> openDevice(int number);

} // namespace slicewise::cuda
