#pragma once

#include "gpu/recipe/recipe.h"

namespace slicewise {

// The values of the recipe's flags, by their names. They stand for steps in the usual order.
using ShortForm = std::map<std::string, Value>;

struct Flag {
    const char* name;
    const char* step;
    const char* argument;    // Null for a step that has none.
    const char* placeholder; // Of its value in the help. Null if it takes none, and then means no.
    const char* help;
    const char* needs = nullptr; // The flags without which it does nothing.
    bool mayBeNone = false;      // The word none leaves its step out.
};

// In the order in which their steps run.
std::span<const Flag> allFlags();
const Argument& argumentOf(const Flag& flag);

std::vector<Step> stepsFor(const ShortForm& flags);

// The flags that give exactly these steps, if any do.
std::optional<ShortForm> shortFormOf(const std::vector<Step>& steps);

// A race needs work to do, so flags that give no step get a resize and edges.
ShortForm withDefaultSteps(ShortForm flags);

// The recipe with the resize that decides its result's size set to this scale or size. If there is
// none, one is added. Monostate takes it out.
Recipe withResize(Recipe recipe, const Value& scaleOrSize);

// What that resize is set to.
Value resizeOf(const Recipe& recipe);

} // namespace slicewise
