#pragma once

// ImageJ keeps a label for each page, and a table of colours for each channel, in two tags.

#include "app/formats/tiff/tiff_tags.h"
#include "app/io/stack_info.h"

namespace slicewise {

// A channel has a name if its pages have the same label.
std::vector<Channel> imageJChannelsIn(const TiffTags& tags, const Axes& axes);

// The blocks that those tags hold, or none if the stack says nothing about its channels.
std::vector<std::string> imageJBlocksFor(const StackInfo& stack);

} // namespace slicewise
