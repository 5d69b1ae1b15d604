#pragma once

// Stencils as text, each beside the same formula in C++.

#include "gpu/expression/presets.h"
#include "tests/support/reference.h"

#include "gpu/recipe/recipe.h"
#include <cmath>

namespace slicewise::test {

struct StencilCase {
    const char* text;
    double (*formula)(const reference::Neighbours& at, double parameter);
};

inline double gradientWith(const reference::Neighbours& at, double corner, double side)
{
    double across = 0;
    double down = 0;
    for (const int k : {-1, 0, 1}) {
        across += (k == 0 ? side : corner) * (at(k, 1) - at(k, -1));
        down += (k == 0 ? side : corner) * (at(1, k) - at(-1, k));
    }
    return std::sqrt(across * across + down * down);
}

inline double laplacianOf(const reference::Neighbours& at)
{
    return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0);
}

// The presets come first. Each has one parameter at most, which is a whole number and not 0.
inline const std::vector<StencilCase> stencilCases{
    {stencilPresets[0].text, [](auto& at, double) { return laplacianOf(at); }},
    {stencilPresets[1].text, [](auto& at, double a) { return at(0, 0) - a * laplacianOf(at); }},
    {stencilPresets[2].text,
     [](auto& at, double) {
         return -2 * at(-1, -1) - at(-1, 0) - at(0, -1) + at(0, 0) + at(0, 1) + at(1, 0)
                + 2 * at(1, 1);
     }},
    {stencilPresets[3].text, [](auto& at, double) { return gradientWith(at, 1, 1); }},
    {stencilPresets[4].text, [](auto& at, double) { return gradientWith(at, 3, 10); }},
    {stencilPresets[5].text,
     [](auto& at, double s) { return (at(0, 0) / s + at(-int(s), -int(s))) / 2; }},
    {stencilPresets[6].text, [](auto& at, double) { return 2 * at(0, 0); }},
    {"I(2,5) - I(-40,-3) + I(17,2)",
     [](auto& at, double) { return at(2, 5) - at(-40, -3) + at(17, 2); }},
    {"max(I(0,3*S), min(I(S,0), I(1,1)))",
     [](auto& at, double s) {
         return std::fmax(at(0, 3 * int(s)), std::fmin(at(int(s), 0), at(1, 1)));
     }},
    {"(I(0,0) > I(0,1)) + 2*(I(0,0) <= I(1,0)) + 4*(I(0,0) ~= I(0,-1))",
     [](auto& at, double) {
         return (at(0, 0) > at(0, 1)) + 2.0 * (at(0, 0) <= at(1, 0)) + 4 * (at(0, 0) != at(0, -1));
     }},
    {"log(abs(I(0,0)) + 2) + exp(-abs(I(0,1))) + abs(I(1,0))^0.5",
     [](auto& at, double) {
         return std::log(std::abs(at(0, 0)) + 2) + std::exp(-std::abs(at(0, 1)))
                + std::sqrt(std::abs(at(1, 0)));
     }},
};

inline Recipe stencilRecipe(const Stencil& stencil, Border border = Border::Replicate)
{
    return {{Step(*findStepKind("stencil"))
                 .set("expression", stencil)
                 .set("border", borderNames.nameOf(border))}};
}

} // namespace slicewise::test
