#pragma once

#include "app/io/input.h"

#include <functional>

namespace slicewise {

// Plane i is the source's plane indexOf(i), and keeps its position.
NewSource pickPlanes(SourcePointer source, int count, std::function<int(int)> indexOf);
SourcePointer pickListed(SourcePointer source, std::vector<int> indices);

// What can be read of a stack that promised more, with a warning that gives both counts.
NewSource keepWholePlanes(NewSource source, std::uint64_t held, const std::string& path);

// Throws UsageError if nothing is left.
SourcePointer select(SourcePointer source, const Selection& selection, const std::string& name);

} // namespace slicewise
