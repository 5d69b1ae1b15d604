#pragma once

#include "app/formats/format.h"

namespace slicewise {

Format npyFormat();
Writer npyWriter();

} // namespace slicewise
