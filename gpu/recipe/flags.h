#pragma once

#include "gpu/core/error.h"
#include "gpu/core/typed_text.h"
#include "gpu/recipe/recipe.h"

#include <functional>

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's own name.
class App;
}

namespace slicewise {

// Parsing then fills in the recipe, and throws UsageError for a bad value.
void addRecipeOptions(CLI::App& command, Recipe& recipe);

// Makes letter case not matter in the command's name, or in those of its options and commands.
// Call it once they have all been added.
void ignoreLetterCase(CLI::App& command);

// Throws UsageError if the command was given an option for a step that the recipe does not have.
void refuseIdleOptions(const CLI::App& command, const Recipe& recipe);

// Options that give the same results, with those that would change nothing left out.
std::string optionText(const Recipe& recipe);

struct OtherOption {
    const char* name;
    bool hasValue;
    std::function<void(const std::string&)> set;
};

// The reverse of optionText. Throws UsageError.
Recipe parseRecipe(const std::string& options, const std::vector<OtherOption>& others = {});

template <class Value, std::size_t Count>
Value parseChoice(const Names<Value, Count>& names, const char* option, const std::string& text)
{
    if (const auto value = names.find(plainText(text)))
        return *value;
    throw UsageError(std::string(option) + " cannot be \"" + text + "\". Choose from "
                     + names.joined(", ") + ".");
}

} // namespace slicewise
