#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

Table prepareTable(std::span<const Task> tasks);

} // namespace slicewise::cuda
