#pragma once

#include "app/formats/format.h"

namespace slicewise {

// Pixels without a header: any file for which the user has given a layout.
Format rawFormat();

} // namespace slicewise
