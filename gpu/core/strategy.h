#pragma once

#include "gpu/core/device.h"

#include <span>
#include <string>

namespace slicewise {

enum class Allocation { EveryIteration, Once };

// How the loop over slices treats memory. One loop reads it, so racers differ only in these
// fields. Nothing tests the name.
struct Strategy {
    std::string name;
    std::string title;
    Allocation allocation = Allocation::Once;
    Layout layout = Layout::Pitched;
    bool fused = false;
    bool batched = false; // Otherwise the host waits for each slice before it starts the next.

    bool operator==(const Strategy&) const = default;
};

std::span<const Strategy> allStrategies();

// Throws UsageError if there is none of that name.
const Strategy& strategyNamed(std::string_view name);

} // namespace slicewise
