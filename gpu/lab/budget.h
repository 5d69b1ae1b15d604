#pragma once

#include "gpu/lab/race.h"

namespace slicewise {

// Nothing else waits for a command's race, so its passes are seldom cut into slots.
inline constexpr Seconds commandSlot{0.1};

// As many of the first slices as a race can measure in about that time, and at least one. Short
// trial races find out.
Slices slicesWithin(Seconds allowance, Device& device, const Recipe& recipe,
                    std::span<const Strategy> strategies, const Slices& slices);

} // namespace slicewise
