#pragma once

#include "app/formats/zarr/zarr_array.h"

namespace slicewise {

// The array as planes, along the axes that are named. It reads only the chunks that a box touches.
NewSource openZarrArray(ZarrArray array, const ArrayAxes& axes, const Rescale& rescale = {},
                        bool hasAllChunks = false);

} // namespace slicewise
