#pragma once

#include "app/stream/open_stack.h"
#include "gpu/lab/comparison.h"

namespace slicewise {

// Adds what a race cannot know: the input, the recipe, the date and the command that repeats it.
Comparison labelled(Comparison comparison, const OpenStack& stack, const Recipe& recipe);

} // namespace slicewise
