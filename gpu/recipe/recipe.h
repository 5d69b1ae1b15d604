#pragma once

#include "gpu/core/modes.h"
#include "gpu/core/pixel_type.h"
#include "gpu/expression/stencil.h"

#include <variant>

namespace slicewise {

struct Scale {
    double factor = 1;
    bool operator==(const Scale&) const = default;
};

struct Size {
    int width = 1;
    int height = 1;
    bool operator==(const Size&) const = default;
};

struct InputType {
    bool operator==(const InputType&) const = default;
};

inline constexpr double largestSigma = 250; // 1,001 taps still add up accurately in float32.
inline constexpr int mostLevels = 32;

// What to do to a stack. The default value makes a faithful copy.
struct Recipe {
    bool gray = false;
    std::variant<std::monostate, Scale, Size> resize = {};
    Method method = Method::Bicubic;
    bool antialias = true;
    std::optional<double> smooth = {}; // Sigma, in pixels.
    std::optional<Stencil> stencil = {};
    EdgeMode edges = EdgeMode::None;
    std::optional<double> threshold = {}; // Without one, each plane gets its own.
    Border border = Border::Replicate;
    Reduction reduce = Reduction::None;
    Along along = Along::Both; // The pipeline's caller groups the planes.
    int pyramid = 1;
    std::optional<int> onlyLevel = {}; // For views, which show one at a time. No option sets it.
    std::variant<std::monostate, InputType, PixelType> convert = {};
    bool isTransposed = false; // The planes hold columns in place of rows, as MATLAB's arrays do.

    bool operator==(const Recipe&) const = default;

    bool resizes() const { return resize.index() != 0; }
    bool reduces() const { return reduce != Reduction::None; }
    bool thresholds() const { return edges == EdgeMode::Threshold || edges == EdgeMode::Thin; }
    bool hasBorder() const { return stencil || edges != EdgeMode::None; }
    bool hasSteps() const
    {
        return gray || resizes() || smooth || hasBorder() || reduces() || pyramid > 1
               || convert.index() != 0;
    }
};

// Its result is that level of its pyramid alone, or the last if there are fewer.
inline Recipe atLevel(Recipe recipe, int level)
{
    if (recipe.pyramid > 1)
        recipe.onlyLevel = std::min(level, recipe.pyramid - 1);
    return recipe;
}

// A race needs work to do, so a recipe without steps gets a resize and edges.
inline Recipe withDefaultSteps(Recipe recipe)
{
    if (!recipe.hasSteps()) {
        recipe.resize = Scale{2};
        recipe.edges = EdgeMode::Magnitude;
    }
    return recipe;
}

} // namespace slicewise
