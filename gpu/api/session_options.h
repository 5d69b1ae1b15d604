#pragma once

#include "gpu/backends/backends.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

struct SessionOptions {
    Recipe recipe;
    DeviceChoice device;
};

// Throws UsageError.
SessionOptions parseSessionOptions(const std::string& text);

} // namespace slicewise
