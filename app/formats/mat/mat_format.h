#pragma once

#include "app/formats/format.h"

namespace slicewise {

Format matFormat();
Writer matWriter();

// Version 4 is recognised only to be refused by name.
Format matVersion4Format();

} // namespace slicewise
