#pragma once

#include "app/formats/format.h"

namespace slicewise {

Writer pngWriter();
Writer pngFolderWriter();

} // namespace slicewise
