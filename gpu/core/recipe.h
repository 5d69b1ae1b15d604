#pragma once

#include "gpu/core/modes.h"
#include "gpu/core/pixel_type.h"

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

// What to do to a stack. The default value makes a faithful copy.
struct Recipe {
    bool gray = false;
    std::variant<std::monostate, Scale, Size> resize = {};
    Method method = Method::Bicubic;
    bool antialias = true;
    EdgeMode edges = EdgeMode::None;
    std::optional<double> threshold = {}; // Without one, each plane gets its own.
    Border border = Border::Replicate;
    Reduction reduce = Reduction::None;
    Along along = Along::Both; // The pipeline's caller groups the planes.
    std::variant<std::monostate, InputType, PixelType> convert = {};

    bool operator==(const Recipe&) const = default;

    bool resizes() const { return resize.index() != 0; }
    bool reduces() const { return reduce != Reduction::None; }
    bool thresholds() const { return edges == EdgeMode::Threshold || edges == EdgeMode::Thin; }
    bool hasSteps() const
    {
        return gray || resizes() || edges != EdgeMode::None || reduces() || convert.index() != 0;
    }
};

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
