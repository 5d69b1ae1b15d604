#pragma once

#include "app/formats/format.h"

namespace slicewise {

Format dicomFormat();

} // namespace slicewise
