#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer npyWriter();

} // namespace slicewise
