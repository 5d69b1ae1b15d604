#pragma once

#include "gpu/volume/camera.h"

#include <string>

namespace slicewise {

// Both take the patient's sides as facingOf() gives them, and then stand a scan up as Explore does.
// Without sides they go by the stored axes.

// With the centre and the zoom of the given camera.
Camera cameraAlong(int axis, bool isFromBehind, const std::string& sides, const Camera& from);
Camera cameraFromCorner(const std::string& sides);

} // namespace slicewise
