#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

std::unique_ptr<Kernel> prepareTable(std::span<const Task> tasks, TableStore& tables);

} // namespace slicewise::cuda
