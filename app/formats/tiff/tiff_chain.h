#pragma once

#include "app/formats/tiff/tiff_handle.h"

#include <map>

namespace slicewise {

// A page, as far as it can be known without libtiff, which takes ten times as long to read one.
struct ChainLink {
    std::string likeness; // The tags that decide its planes. Pages that share these are alike.
    toff_t next = 0;
};

// Nothing if it is cut off.
std::optional<ChainLink> readLink(TiffHandle& tiff, toff_t page);

// A tag as it lies in the file. libtiff drops or misreads those of many instruments.
struct RawTag {
    std::uint64_t count = 0;
    std::uint64_t offset = 0; // Of its data, even if that lies within its entry.
    std::uint64_t bytes = 0;
};

std::map<int, RawTag> readRawTags(TiffHandle& tiff, toff_t page);

// How many pages follow each other from this one on.
std::size_t countPages(TiffHandle& tiff, toff_t page);

// Whether the page's table of tags, or the data of one of them, lies partly in these bytes.
bool hasTagsWithin(TiffHandle& tiff, toff_t page, std::uint64_t begin, std::uint64_t end);

} // namespace slicewise
