#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer tiffWriter();

} // namespace slicewise
