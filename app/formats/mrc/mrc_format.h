#pragma once

#include "app/formats/format.h"

namespace slicewise {

// MRC and CCP4 maps, and DeltaVision stacks.
Format mrcFormat();

} // namespace slicewise
