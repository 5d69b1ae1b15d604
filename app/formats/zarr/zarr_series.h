#pragma once

#include "app/formats/zarr/zarr_node.h"
#include "app/io/stack_info.h"

namespace slicewise {

// The OME images in a store: the fields of a plate or a well, a converter's series, labels, or any
// that lie in its groups. Each is named by its path, and an image at the root is called 0.
struct ZarrImages {
    std::vector<Choice> choices;
    std::vector<std::string> missing; // Wells that the metadata names, and that are not there.
};

ZarrImages imagesIn(const ZarrNode& root);

// All the arrays in its groups.
std::vector<ZarrNode> arraysIn(const ZarrNode& root);

} // namespace slicewise
