#pragma once

#include "gpu/recipe/step.h"

namespace slicewise {

// Finds Otsu's level of each channel. Integers of up to 16 bits take one pass. Other types take one
// for their extremes, and another to count their values between those.
PrepassRules otsuPrepass();

// Of what that has found, or 0 before it has.
double otsuLevelIn(std::span<const double> findings);

} // namespace slicewise
