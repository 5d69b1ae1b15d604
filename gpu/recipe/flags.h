#pragma once

#include "gpu/core/error.h"
#include "gpu/core/typed_text.h"
#include "gpu/recipe/recipe.h"

#include <functional>

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's own name.
class App;
}

namespace slicewise {

// Adds --steps, --array, and the flags that are its short form.
void addRecipeOptions(CLI::App& command);

// Makes letter case not matter in the command's name, or in those of its options and commands.
// Call it once they have all been added.
void ignoreLetterCase(CLI::App& command);

struct RecipeRules {
    bool hasDefaultSteps = false; // Flags that give no step then give a resize and edges.
    bool isTyped = false; // They come from no saved file, so --steps may be @FILE, must be able to
                          // run, and may run kernels.
};

// What the options of a parsed command give. Throws UsageError for a bad value, and for a flag
// whose step is not there.
Recipe recipeFrom(const CLI::App& command, const RecipeRules& rules);

// False if only the default steps would be left.
bool givesSteps(const CLI::App& command);

// The recipe of options that give no step, where there are default steps.
Recipe defaultRecipe();

// Options that give the same recipe: its flags if it has a short form, and otherwise --steps.
std::string optionText(const Recipe& recipe);

struct OtherOption {
    const char* name;
    bool hasValue;
    std::function<void(const std::string&)> set;
};

// The reverse of optionText. Throws UsageError.
Recipe parseRecipe(const std::string& options, const std::vector<OtherOption>& others = {},
                   const RecipeRules& rules = {});

template <class Enum, std::size_t Count>
Enum parseChoice(const Names<Enum, Count>& names, const char* option, const std::string& text)
{
    if (const auto value = names.find(plainText(text)))
        return *value;
    throw UsageError(std::string(option) + " cannot be \"" + text + "\". Choose from "
                     + names.joined(", ") + ".");
}

} // namespace slicewise
