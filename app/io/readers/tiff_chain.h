#pragma once

#include "app/io/readers/tiff_handle.h"

namespace slicewise {

// A page, as far as it can be known without libtiff, which takes ten times as long to read one.
struct ChainLink {
    std::string likeness; // The tags that decide its planes. Pages that share these are alike.
    toff_t next = 0;
};

// Nothing if it is cut off.
std::optional<ChainLink> readLink(TiffHandle& tiff, toff_t page);

} // namespace slicewise
