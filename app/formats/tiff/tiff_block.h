#pragma once

#include "app/io/input_file.h"
#include "app/io/plane_source.h"

namespace slicewise {

// The planes that lie back to back from the first page's pixels on, or null if they do not.
NewSource openBackToBack(const FilePointer& file, int planes);

} // namespace slicewise
