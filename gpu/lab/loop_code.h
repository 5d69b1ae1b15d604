#pragma once

#include "gpu/engine/strategy.h"

namespace slicewise {

struct CodeLine {
    std::string text;
    bool differs = false; // The loop before lacks it, or for the first loop the second.
};

// Each strategy's loop as a short CUDA C++ function that compiles by itself. The kernels' bodies
// and the checks of errors are left out.
std::vector<std::vector<CodeLine>> loopCode(std::span<const Strategy> strategies);

} // namespace slicewise
