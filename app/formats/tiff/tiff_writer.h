#pragma once

#include "app/io/plane_writer.h"

namespace slicewise {

// What the first page says about them all.
struct TiffHeading {
    std::string description = {};
    std::vector<std::string> imageJBlocks = {};
};

// A writer that makes one page of each plane, as the plane is.
std::unique_ptr<PlaneWriter> openTiffPageWriter(const OutputRequest& request,
                                                const TiffHeading& heading);

bool needsBigTiff(const OutputRequest& request, const TiffHeading& heading = {});

} // namespace slicewise
