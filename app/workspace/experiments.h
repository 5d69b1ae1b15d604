#pragma once

#include "gpu/core/recipe.h"
#include "gpu/core/strategy.h"

namespace slicewise {

// A question, as an input, a recipe and the lanes that answer it.
struct Experiment {
    const char* title;
    const char* input;
    Recipe recipe;
    std::vector<Strategy> strategies;
};

std::span<const Experiment> allExperiments();

} // namespace slicewise
