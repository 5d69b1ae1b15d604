#pragma once

#include "app/workspace/view_format.h"

namespace slicewise {

// The setting that says how the height is shared between the lanes and the plots.
inline constexpr const char* laneSplitKey = "lane_split";

// Opens the built-in recording on the two lanes that a live race starts with. It reads files, so
// it is not for the GUI thread.
Opened openBuiltInPair();

} // namespace slicewise
