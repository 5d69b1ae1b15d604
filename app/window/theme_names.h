#pragma once

#include "gpu/core/names.h"

namespace slicewise {

enum class Theme { Dark, Light };

inline constexpr Names<Theme, 2> themeNames{{{
    {Theme::Dark, "dark"},
    {Theme::Light, "light"},
}}};

} // namespace slicewise
