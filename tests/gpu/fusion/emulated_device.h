#pragma once

#include "gpu/core/device.h"
#include "gpu/cuda/launch_budget.h"

namespace slicewise::test {

struct Emulation {
    cuda::LaunchBudget budget;
    int launches = 0;
};

// The CPU back end, except that it runs the GPU's generated kernels wherever a GPU would. It
// compiles them for the host, which takes a second each.
std::unique_ptr<Device> openEmulatedDevice(Emulation& emulation);

} // namespace slicewise::test
