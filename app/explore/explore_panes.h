#pragma once

#include "gpu/display/frame_exchange.h"

#include <array>

namespace slicewise {

// The panes of one side of Explore: the slice, and the two sections through it.
struct SidePanes {
    FrameExchange* slice = nullptr;
    FrameExchange* xz = nullptr;
    FrameExchange* yz = nullptr;
};

using ExplorePanes = std::array<SidePanes, 2>; // By side.

} // namespace slicewise
