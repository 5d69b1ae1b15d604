#pragma once

#include "app/io/plane_writer.h"

namespace slicewise {

// A writer that makes one page of each plane, as the plane is.
std::unique_ptr<PlaneWriter> openTiffPageWriter(const OutputRequest& request);

bool needsBigTiff(const OutputRequest& request);

} // namespace slicewise
