#pragma once

#include "gpu/display/frame_exchange.h"

#include <atomic>

namespace slicewise {

inline constexpr int mostLanes = 4;

using LanePanes = std::array<FrameExchange*, mostLanes>;

// What the window can change about a race or a study without replacing its job.
struct RaceControls {
    std::atomic<bool> isRacing = false;
    std::atomic<bool> isRealTime = false;
    std::atomic<bool> isOnSameSlice = false;
    std::atomic<int> shownLevel = 0; // The level of a pyramid that the lanes' pictures show.
};

} // namespace slicewise
