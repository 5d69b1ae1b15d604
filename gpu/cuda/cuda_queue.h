#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

std::unique_ptr<Queue> makeQueue(std::size_t maxPitch);
std::unique_ptr<Event> makeEvent(EventUse use);

} // namespace slicewise::cuda
