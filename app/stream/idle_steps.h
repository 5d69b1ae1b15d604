#pragma once

#include "app/io/plane_source.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// The source's own warnings, and one for each step that finds nothing to do along its axes.
std::vector<std::string> warningsFor(const PlaneSource& source, const Recipe& recipe);

} // namespace slicewise
