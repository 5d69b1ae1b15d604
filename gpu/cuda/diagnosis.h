#pragma once

#include "gpu/core/finding.h"

#include <vector>

namespace slicewise::cuda {

// Checks "driver", "runtime" and "architecture". Those after a failure are skipped.
std::vector<Finding> diagnose(int number);

// Nothing if there is a driver and a card. Unlike diagnose(), it makes no context, which is slow.
std::string whyNoCard();

Finding diagnoseCompiler();

} // namespace slicewise::cuda
