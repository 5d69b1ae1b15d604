#pragma once

#include "gpu/core/extras.h"
#include "gpu/cuda/launch_budget.h"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

namespace slicewise::cuda {

struct LaunchShape {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
};

// Starts a kernel of the runtime's, or of the driver's.
using KernelStarter = void (*)(const void* kernel, const LaunchShape& shape, void** arguments,
                               cudaStream_t stream);

// A launch that was put off, to become an entry in a table.
struct DeferredLaunch {
    KernelStarter start;
    const void* tableKernel; // It takes the table, and the number of entries.
    LaunchShape shape;
    std::vector<std::byte> arguments;
};

// What precedes the arguments in each entry.
struct EntryHeader {
    unsigned firstBlock;
    uint3 blocks;
};

// Where a kernel's launches go: onto a stream, or into a list.
struct Launcher {
    cudaStream_t stream = nullptr;
    std::vector<DeferredLaunch>* deferred = nullptr;
    LaunchBudget budget = {};
    Extras extras = {}; // Of the planes that are being launched.
};

void startWithRuntime(const void* kernel, const LaunchShape& shape, void** arguments,
                      cudaStream_t stream);

} // namespace slicewise::cuda
