#pragma once

#include "app/io/input.h"

namespace slicewise {

// A stack that is made by formula. The name is what follows "sample:". Throws UsageError.
NewSource openSample(std::string_view name);

} // namespace slicewise
