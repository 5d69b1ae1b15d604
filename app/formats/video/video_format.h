#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer mp4Writer();

} // namespace slicewise
