#pragma once

#include "gpu/core/runtime_source.h"
#include "gpu/steps/kernel/kernel.h"

namespace slicewise {

// The types that the user's kernel is written with: In, Real, Plane and Array.
std::string kernelHeaderFor(PixelType stepInput);

enum class IndexChecks { Off, On };

// With checks, the planes and arrays note the first index that lies outside them.
RuntimeSource runtimeSourceOf(const UsersKernelOp& op, IndexChecks checks);

// The header's Plane and Array, as the host fills them in.
struct PlaneArgument {
    std::byte* data;
    std::size_t pitch;
    int width;
    int height;
    int samples;
    int type;              // From here on only an Array has them,
    std::size_t pixelStep; // in bytes.
    std::byte* strayIndex; // These two exist only with checks.
    int argument;
};

} // namespace slicewise
