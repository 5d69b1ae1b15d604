#pragma once

#include "app/stream/open_stack.h"
#include "gpu/lab/comparison.h"

namespace slicewise {

// A saved comparison, as the window shows it.
struct Recording {
    // Picks at most so many lanes, and opens the input if it is on this machine.
    Recording(Comparison saved, std::size_t laneCount);

    // Shows these lanes, with the verdict on them alone. False unless all of them ran.
    bool show(const std::vector<Strategy>& wanted);

    // Null unless the strategy ran.
    const LaneResult* find(const Strategy& strategy) const;
    std::vector<Strategy> strategies() const;

    Comparison comparison;
    std::shared_ptr<const OpenStack> stack;
    std::string whyNoPictures;
};

} // namespace slicewise
