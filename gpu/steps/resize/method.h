#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class Method { Nearest, Box, Bilinear, Bicubic, Lanczos2, Lanczos3 };

inline constexpr Names<Method, 6> methodNames{{{
    {Method::Nearest, "nearest", {"nearest-neighbor", "nearest-neighbour"}},
    {Method::Box, "box"},
    {Method::Bilinear, "bilinear", {"linear", "triangle"}},
    {Method::Bicubic, "bicubic", {"cubic"}},
    {Method::Lanczos2, "lanczos2"},
    {Method::Lanczos3, "lanczos3"},
}}};

} // namespace slicewise
