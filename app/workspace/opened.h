#pragma once

#include "app/stream/open_stack.h"
#include "app/workspace/view_list.h"
#include "app/workspace/view_parts.h"

namespace slicewise {

// All that an opening brings. Whatever it does not bring stays as it is in the window.
struct Opened {
    Input named;
    std::shared_ptr<const OpenStack> stack; // Null if the input has no stack on this machine.
    std::optional<Recipe> recipe = {};
    std::optional<View> view = {};
    ViewParts parts = {};
    // The stack differs from the last only in its values, so views stay as they are.
    bool isUpdate = false;
    bool isUsersFile = false; // A stack that the user has chosen to look at.
    bool isNeighbour = false; // The next of its folder, so views keep what still fits.
    bool isOwnRecipe =
        false; // The user has saved the recipe, which is no sample's or experiment's.
};

// Both functions read files, so they are not for the GUI thread.
std::shared_ptr<const OpenStack> openStack(const Input& input);

// Opens a stack, a saved workspace or a view's own file.
Opened openAnything(const Input& input);

} // namespace slicewise
