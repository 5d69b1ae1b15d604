#pragma once

#ifndef __CUDACC_RTC__ // Generated kernels read this header too, and have no text.
#include "gpu/core/names.h"
#endif

namespace slicewise {

enum class Border { Replicate, Mirror, Zero, Valid };
enum class Reduction { None, Sum, Mean, Max, Min };
enum class Along { Both, Z, T };

// What all of a recipe's reductions fold together. Each result comes from one group of planes.
struct Folding {
    Reduction first = Reduction::None; // The reduction that the planes meet first,
    Along firstAlong = Along::Both;    // and the axis that must therefore vary fastest in a group.
    Along along = Along::Both;
    Reduction last = Reduction::None;

    bool foldsAxesApart() const { return firstAlong != along; }
    bool operator==(const Folding& other) const
    {
        return first == other.first && firstAlong == other.firstAlong && along == other.along
               && last == other.last;
    }
};

#ifndef __CUDACC_RTC__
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
#endif

} // namespace slicewise
