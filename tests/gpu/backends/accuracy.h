#pragma once

#include "tests/support/stacks.h"

namespace slicewise::test {

// The recipe cut into recipes of one step each, in order.
std::vector<Recipe> stepsOf(const Recipe& recipe, const Shape& input);

// Checks the result of a recipe of one step against the reference, given the step's actual input,
// with the tolerances in docs/arithmetic.md. Returns an empty string, or what is wrong.
std::string inaccuracyOf(const Recipe& single, const Stack& input, const Stack& result);

// Whether that knows the step. The others are checked by suites of their own.
bool hasReference(const Recipe& single);

} // namespace slicewise::test
