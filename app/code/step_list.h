#pragma once

#include "app/code/template_text.h"
#include "gpu/engine/strategy.h"
#include "gpu/recipe/plan.h"

namespace slicewise {

// The texts of a project's files, by their paths.
using ProjectFiles = std::map<std::string, std::string>;

// The names of the arrays that the recipe reads, in the order in which the project holds them.
std::vector<std::string> arraysOf(const Recipe& recipe, bool areConstant);

// Writes the list of steps into the blanks, and returns the files of the user's kernels. The recipe
// has had its prepasses, and has no step that is off. Throws UsageError if no project could run it.
ProjectFiles describeSteps(const Recipe& recipe, const Plan& plan, const Strategy& strategy,
                           Blanks& blanks);

// "SLICEWISE_FLOAT32"
std::string typeConstantOf(PixelType type);

} // namespace slicewise
