#pragma once

#include "app/io/plane_source.h"

namespace slicewise {

// Reads the source's planes, in their order, as the axes that --hyperstack names: each of t, z and
// c at most once, the slowest first, and all but one with its length. Throws UsageError.
NewSource asHyperstack(const NewSource& source, const std::string& axes, const std::string& name);

} // namespace slicewise
