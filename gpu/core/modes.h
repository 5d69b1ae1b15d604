#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class Method { Nearest, Box, Bilinear, Bicubic, Lanczos2, Lanczos3 };
enum class EdgeMode { None, Magnitude, Threshold, Thin };
enum class Border { Replicate, Mirror, Zero, Valid };
enum class Reduction { None, Sum, Mean, Max, Min };
enum class Along { Both, Z, T };

inline constexpr Names<Method, 6> methodNames{{{
    {Method::Nearest, "nearest"},
    {Method::Box, "box"},
    {Method::Bilinear, "bilinear"},
    {Method::Bicubic, "bicubic"},
    {Method::Lanczos2, "lanczos2"},
    {Method::Lanczos3, "lanczos3"},
}}};

inline constexpr Names<EdgeMode, 4> edgeModeNames{{{
    {EdgeMode::None, "none"},
    {EdgeMode::Magnitude, "magnitude"},
    {EdgeMode::Threshold, "threshold"},
    {EdgeMode::Thin, "thin"},
}}};

inline constexpr Names<Border, 4> borderNames{{{
    {Border::Replicate, "replicate"},
    {Border::Mirror, "mirror"},
    {Border::Zero, "zero"},
    {Border::Valid, "valid"},
}}};

inline constexpr Names<Reduction, 5> reductionNames{{{
    {Reduction::None, "none"},
    {Reduction::Sum, "sum"},
    {Reduction::Mean, "mean"},
    {Reduction::Max, "max"},
    {Reduction::Min, "min"},
}}};

inline constexpr Names<Along, 3> alongNames{{{
    {Along::Both, "both"},
    {Along::Z, "z"},
    {Along::T, "t"},
}}};

} // namespace slicewise
