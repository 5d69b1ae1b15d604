#pragma once

#include "gpu/core/memory_need.h"
#include "gpu/engine/strategy.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// For each lane of a race over so many planes of this shape: a sentence, or nothing if it fits in
// the free memory beside what else the race has yet to allocate. Lanes hold memory only in turn.
std::vector<std::string> whyLanesCannotRun(Device& device, const Recipe& recipe,
                                           std::span<const Strategy> strategies, const Shape& shape,
                                           int count, MemoryNeed beside = {});

} // namespace slicewise
