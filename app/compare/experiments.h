#pragma once

#include "gpu/engine/strategy.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// A question, as an input, a recipe and the lanes that answer it.
struct Experiment {
    const char* title;
    const char* input;
    Recipe recipe;
    std::vector<Strategy> strategies;

    // The first few strategies that the device can run. With fewer than two there is no race.
    std::vector<Strategy> lanesOn(const Capabilities& device) const;
};

std::span<const Experiment> allExperiments();

} // namespace slicewise
