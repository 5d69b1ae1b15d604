#pragma once

#include "gpu/lab/comparison.h"

namespace slicewise {

// From the fastest to the slowest, once through.
using RankedLanes = std::vector<const LaneResult*>;

// The slowest lane's largest cost, and the smallest change that another lane shows to help.
std::string adviceOn(const RankedLanes& lanes, const Comparison& comparison);

// Whose loops the figures stand for, and on which machines they do not hold.
std::string caveatsOn(const RankedLanes& lanes, const Comparison& comparison);

} // namespace slicewise
