#pragma once

#include "gpu/core/pixel_type.h"

#include <string>

namespace slicewise {

// The name of a pixel's type in code for NVRTC, which has no headers.
inline std::string cudaTypeOf(PixelType type)
{
    constexpr std::array names{"unsigned char", "signed char", "unsigned short", "short",
                               "unsigned",      "int",         "float",          "double"};
    return names.at(static_cast<std::size_t>(type));
}

} // namespace slicewise
