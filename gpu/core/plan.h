#pragma once

#include "gpu/core/recipe.h"
#include "gpu/core/stage.h"

#include <vector>

namespace slicewise {

struct Plan {
    Shape input;
    std::vector<Stage> stages;   // For every slice. If the recipe reduces, the last one does it.
    std::optional<Stage> finish; // From the running total to the result, where they differ.
    Shape output;
};

// Throws UsageError if the recipe cannot be applied to such planes.
Plan plan(const Recipe& recipe, const Shape& input);

} // namespace slicewise
