#pragma once

#include "gpu/engine/strategy.h"

namespace slicewise {

// What someone would do to get from one loop to the other, such as "allocate once".
std::vector<std::string> changesBetween(const Strategy& from, const Strategy& to, bool hasDevice);

} // namespace slicewise
