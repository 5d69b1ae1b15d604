#pragma once

#include <string>

namespace slicewise::cuda {

// NVRTC. Both throw DeviceUnavailable if it is missing, and neither needs a GPU.

// "13.0"
std::string compilerVersion();

// Machine code for an architecture such as 90, or PTX if that is newer than NVRTC.
std::string compileForCard(const std::string& source, int architecture);

// How often this process has compiled.
long compilationCount();

} // namespace slicewise::cuda
