#pragma once

#include "gpu/core/stage.h"
#include "gpu/recipe/recipe.h"

#include <vector>

namespace slicewise {

// One level of a pyramid. The next is made from it before it is converted.
struct Level {
    std::optional<Stage> shrink; // From the level before.
    std::optional<Stage> convert;
    bool isResult = true;
};

struct Plan {
    Shape input;
    std::vector<Stage> stages;   // For every slice. If the recipe reduces, the last one does it.
    std::optional<Stage> finish; // From the running total onwards, where that needs a step.
    std::vector<Level> levels;   // After those, if there is a pyramid.
    Shape output;                // The first of the outputs.
    std::vector<Shape> outputs;  // Of one slice, or of the reduction.

    std::size_t outputBytes() const;
    const ReduceStep* reduction() const; // Null if there is none.
};

// Throws UsageError if the recipe cannot be applied to such planes.
Plan plan(const Recipe& recipe, const Shape& input);

// Throws UsageError if planes that have come out in these shapes cannot be reduced together.
void requireReducible(const Shape& first, const Shape& other);
// The same for the planes of one recipe's plans. It accepts any if the recipe does not reduce.
void requireReducible(const Plan& first, const Plan& other);

} // namespace slicewise
