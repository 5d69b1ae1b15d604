#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class Method { Nearest, Box, Bilinear, Bicubic, Lanczos2, Lanczos3 };
enum class EdgeMode { None, Magnitude, Threshold, Thin };
enum class Border { Replicate, Mirror, Zero, Valid };
enum class Reduction { None, Sum, Mean, Max, Min };
enum class Along { Both, Z, T };

inline constexpr Names<Method, 6> methodNames{{{
    {Method::Nearest, "nearest", {"nearest-neighbor", "nearest-neighbour"}},
    {Method::Box, "box"},
    {Method::Bilinear, "bilinear", {"linear", "triangle"}},
    {Method::Bicubic, "bicubic", {"cubic"}},
    {Method::Lanczos2, "lanczos2"},
    {Method::Lanczos3, "lanczos3"},
}}};

inline constexpr Names<EdgeMode, 4> edgeModeNames{{{
    {EdgeMode::None, "none"},
    {EdgeMode::Magnitude, "magnitude"},
    {EdgeMode::Threshold, "threshold", {"nothinning"}},
    {EdgeMode::Thin, "thin", {"thinning"}},
}}};

inline constexpr Names<Border, 4> borderNames{{{
    {Border::Replicate, "replicate"},
    {Border::Mirror, "mirror", {"symmetric"}},
    {Border::Zero, "zero", {"zeros", "0"}},
    {Border::Valid, "valid"},
}}};

inline constexpr Names<Reduction, 5> reductionNames{{{
    {Reduction::None, "none"},
    {Reduction::Sum, "sum"},
    {Reduction::Mean, "mean", {"average"}},
    {Reduction::Max, "max", {"maximum"}},
    {Reduction::Min, "min", {"minimum"}},
}}};

inline constexpr Names<Along, 3> alongNames{{{
    {Along::Both, "both", {"all"}},
    {Along::Z, "z"},
    {Along::T, "t", {"time"}},
}}};

} // namespace slicewise
