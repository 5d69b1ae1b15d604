#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer tiffWriter();
Writer omeTiffWriter();

} // namespace slicewise
