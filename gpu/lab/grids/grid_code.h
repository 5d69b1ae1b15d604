#pragma once

#include "gpu/lab/loop_code.h"

namespace slicewise {

// As loopCode(), for one strategy that holds grids.
std::vector<CodeLine> gridCode(const Strategy& strategy);

} // namespace slicewise
