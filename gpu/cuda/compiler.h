#pragma once

#include "gpu/core/runtime_source.h"

#include <string>

namespace slicewise::cuda {

struct CompiledCode {
    std::string image;
    std::string usersKernel; // The name that it has in the image.
};

// NVRTC. Both throw DeviceUnavailable if it is missing, and neither needs a GPU.

// "13.0"
std::string compilerVersion();

// Machine code for an architecture such as 90, or PTX if that is newer than NVRTC. Throws
// KernelError with the compiler's words if the user's code is at fault.
CompiledCode compileForCard(const RuntimeSource& source, int architecture);

// How often this process has compiled.
long compilationCount();

} // namespace slicewise::cuda
