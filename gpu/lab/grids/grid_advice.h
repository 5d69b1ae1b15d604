#pragma once

#include "gpu/lab/comparison.h"

namespace slicewise {

// What allocating, padding, the table and one launch cost or buy, as far as there are pairs of
// finished lanes that differ in just that. Empty if there are none.
std::string adviceOnGrids(std::span<const LaneResult> lanes, bool isGpu);

} // namespace slicewise
