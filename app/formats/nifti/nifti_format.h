#pragma once

#include "app/formats/format.h"

namespace slicewise {

// NIfTI-1, NIfTI-2 and Analyze.
Format niftiFormat();

} // namespace slicewise
