#pragma once

#include "gpu/core/stage.h"

#include <span>

namespace slicewise {

// The stages that could stand for one or more at the start of this run, the longest first. A device
// may decline any of them.
std::vector<Stage> fusionsAtStartOf(std::span<const Stage> run);

} // namespace slicewise
