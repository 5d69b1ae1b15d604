#pragma once

#include <span>

namespace slicewise::cuda {

struct DeviceHeader {
    const char* name; // Its path in the project.
    const char* text;
};

// The headers that generated kernels may include. The build copies them into the program.
std::span<const DeviceHeader> deviceHeaders();

} // namespace slicewise::cuda
