#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer matWriter();

} // namespace slicewise
