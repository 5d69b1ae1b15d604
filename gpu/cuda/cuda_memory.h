#pragma once

#include "gpu/core/device.h"

namespace slicewise::cuda {

std::unique_ptr<MemoryResource> makeMemory(MemoryKind kind);

} // namespace slicewise::cuda
