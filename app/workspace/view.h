#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class View { Compare, Explore };

inline constexpr Names<View, 2> viewNames{{{
    {View::Compare, "compare"},
    {View::Explore, "explore"},
}}};

} // namespace slicewise
