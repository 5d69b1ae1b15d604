#pragma once

#include "gpu/core/finding.h"

#include <vector>

namespace slicewise::cuda {

// Checks "driver", "runtime" and "architecture". Those after a failure are skipped.
std::vector<Finding> diagnose();

} // namespace slicewise::cuda
