#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/modes.h"

namespace slicewise {

// Completes a reduction that was split. The parts' results follow each other along the axis that
// they fold, and means have their weights.
NewSource foldParts(SourcePointer parts, Reduction reduction, Along along);

} // namespace slicewise
