#pragma once

#include "gpu/core/geometry.h"
#include "gpu/core/mistake.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// Cards may be saved in an order that cannot run, and must open again all the same.
enum class StepOrder { Any, MustRun };

// Reads text such as "crop(0, 0, 64, 64) | edges(thin)". Throws a Mistake.
std::vector<Step> parseSteps(const std::string& text, StepOrder order = StepOrder::Any);

// The reverse, with the arguments that are at their defaults left out.
std::string stepText(const Step& step);
std::string stepsText(const std::vector<Step>& steps, const std::string& separator = " | ");

// A step to start from, for such a stack.
Step exampleOf(const StepKind& kind, const std::optional<Geometry>& input = {});

// "resize(scale or size, method=bicubic, antialias=yes)"
std::string signatureOf(const StepKind& kind);

// Reads a file of steps. Throws UsageError, which points out a mistake in the file.
std::vector<Step> readSteps(const std::string& path, StepOrder order = StepOrder::Any);

struct Recipe;

// The steps that put a result's values on another scale, as far as that scale depends on them.
std::string kindOfValues(const Recipe& recipe);

} // namespace slicewise
