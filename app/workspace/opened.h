#pragma once

#include "app/compare/recording.h"
#include "app/explore/view_state.h"
#include "app/workspace/view.h"

namespace slicewise {

// All that an opening brings. What it lacks stays as it is.
struct Opened {
    Input named;
    std::shared_ptr<const OpenStack> stack;
    std::optional<Recipe> recipe = {};
    std::vector<Strategy> lanes = {};
    std::optional<View> view = {};
    std::optional<ViewState> explore = {};
    std::optional<Recording> recording = {};
};

// These read files, so they are not for the GUI thread.
std::shared_ptr<const OpenStack> openStack(const Input& input);

// A stack, a saved comparison or a saved workspace. Explore needs a stack even beside a recording
// whose input is not here, so that gets the one already held, or else the sample.
Opened openAnything(const Input& input, const std::shared_ptr<const OpenStack>& held);

} // namespace slicewise
