#pragma once

#include "gpu/core/memory_need.h"
#include "gpu/core/recipe.h"
#include "gpu/core/strategy.h"

namespace slicewise {

// Shares out the free memory among the lanes of a race over so many planes of this shape, before
// any of it is allocated. Each lane gets a sentence, or nothing if it can run beside the lanes
// before it. What else the race has yet to allocate comes first.
std::vector<std::string> whyLanesCannotRun(Device& device, const Recipe& recipe,
                                           std::span<const Strategy> strategies, const Shape& shape,
                                           int count, MemoryNeed beside = {});

} // namespace slicewise
