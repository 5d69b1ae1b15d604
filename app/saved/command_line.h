#pragma once

#include "app/io/input.h"
#include "gpu/lab/comparison.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// A line for a shell that saves the same result.
std::string commandLineFor(const Input& input, const Recipe& recipe, const std::string& backend,
                           bool isPartial = false);

// A line for a shell that measures the same again, on the same slices. Paths stay as they were
// given.
std::string compareCommandFor(Input input, const Comparison& comparison);

} // namespace slicewise
