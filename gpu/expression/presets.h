#pragma once

#include <array>

namespace slicewise {

struct StencilPreset {
    const char* title;
    const char* text;
};

// Prewitt and Scharr give the gradient's magnitude, from unscaled taps as Sobel's are here.
inline constexpr std::array<StencilPreset, 7> stencilPresets{{
    {"Laplacian", "I(-1,0) + I(1,0) + I(0,-1) + I(0,1) - 4*I(0,0)"},
    {"Sharpen", "I(0,0) + A*(4*I(0,0) - I(-1,0) - I(1,0) - I(0,-1) - I(0,1))"},
    {"Emboss", "I(0,0) + 2*(I(1,1) - I(-1,-1)) + I(1,0) - I(-1,0) + I(0,1) - I(0,-1)"},
    {"Prewitt", "sqrt((I(-1,1) - I(-1,-1) + I(0,1) - I(0,-1) + I(1,1) - I(1,-1))^2"
                " + (I(1,-1) - I(-1,-1) + I(1,0) - I(-1,0) + I(1,1) - I(-1,1))^2)"},
    {"Scharr", "sqrt((3*(I(-1,1) - I(-1,-1) + I(1,1) - I(1,-1)) + 10*(I(0,1) - I(0,-1)))^2"
               " + (3*(I(1,-1) - I(-1,-1) + I(1,1) - I(-1,1)) + 10*(I(1,0) - I(-1,0)))^2)"},
    {"Shifted average", "(I(0,0)/S + I(-S,-S))/2"},
    {"Double", "2*I(0,0)"},
}};

} // namespace slicewise
