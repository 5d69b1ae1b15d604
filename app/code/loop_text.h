#pragma once

#include "app/code/template_text.h"
#include "gpu/engine/strategy.h"
#include "gpu/recipe/plan.h"

namespace slicewise {

// What the templates must know of a strategy, for so many slices with this plan.
Blanks blanksFor(const Strategy& strategy, const Plan& plan, int slices);

// The project's loop.cpp.
std::string loopText(const Blanks& blanks);

struct CodeLine {
    std::string text;
    bool differs = false; // The loop before lacks it, or for the first loop the second.
};

// The loops of these strategies, to be read side by side.
std::vector<std::vector<CodeLine>> loopsSideBySide(std::span<const Strategy> strategies,
                                                   const Plan& plan, int slices);

} // namespace slicewise
