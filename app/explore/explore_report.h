#pragma once

#include "app/explore/view_state.h"
#include "gpu/analysis/levels.h"
#include "gpu/core/reading.h"
#include "gpu/display/frame.h"

namespace slicewise {

struct ExploreRequest {
    long number = 0;
    Recipe recipe;
    ViewState view;
    std::optional<Point> pointer;
    std::array<Region, 2> inView; // By side, of the source.
    std::array<bool, 2> wantsValues{};
};

// True values, row by row, with each pixel's samples in turn.
struct Patch {
    PixelBox box;
    std::vector<double> values;
};

struct LayerReport {
    Shape shape;
    std::shared_ptr<const std::vector<Levels>> levels; // Of this slice, by channel of a composite.
    int reduced = 0;                                   // How many planes a projection has so far.
    std::optional<double> searched; // How far a pass for the stack's contrast has come.
    Patch atPointer;
    Patch inView;
    std::vector<double> profile;
};

struct FrameCost {
    PhaseTimes phases;
    double display = 0;
    std::uint64_t allocations = 0;
    long framesWithoutAllocation = 0;
};

struct ExploreReport {
    long request = -1;
    int plane = -1;
    bool isComplete = false; // All that was asked for is there.
    std::array<LayerReport, 2> layers;
    std::optional<Tally> difference;        // If a result is pinned, and they have one size.
    std::shared_ptr<const Levels> gradient; // If the recipe thresholds.
    FrameCost cost;
};

} // namespace slicewise
