#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class View { Compare, Explore };

inline constexpr Names<View, 2> viewNames{{{
    {View::Compare, "compare"},
    {View::Explore, "explore"},
}}};

enum class Theme { Dark, Light };

inline constexpr Names<Theme, 2> themeNames{{{
    {Theme::Dark, "dark"},
    {Theme::Light, "light"},
}}};

} // namespace slicewise
