#pragma once

#include "app/formats/format.h"

namespace slicewise {

Format pngFormat();
Format jpegFormat();
Format bmpFormat();

Writer pngWriter();
Writer pngFolderWriter();

} // namespace slicewise
