#pragma once

#include "app/explore/view_state.h"
#include "gpu/analysis/levels.h"
#include "gpu/core/reading.h"
#include "gpu/display/frame.h"
#include "gpu/lab/frame_bill.h"

namespace slicewise {

struct ExploreRequest {
    long number = 0;
    Recipe recipe;
    ViewState view;
    std::optional<Point> pointer;
    std::array<Region, 2> inView; // The part of the source that each side shows.
    std::array<bool, 2> wantsValues{};
    int paneSide = 640; // The longer one, in the screen's own pixels.
};

// True values, row by row, with each pixel's samples in turn.
struct Patch {
    PixelBox box;
    std::vector<double> values;
};

struct LayerReport {
    Shape shape;
    Point corner{0, 0}; // Of an excerpt's layer, in the pixels of the whole one at that level.
    int slice = 0;      // These two are of the result of steps along Z.
    int depth = 0;
    std::shared_ptr<const std::vector<Levels>> levels; // This slice's, for each channel shown.
    int reduced = 0;                                   // How many planes a projection has so far.
    std::optional<double> searched; // How far a pass for the stack's contrast has come.
    std::optional<double> prepass;  // The same for a step that needs the whole stack.
    Patch atPointer;
    Patch inView;
    std::vector<double> profile;
};

// The values that a step's level cuts in two, on the plane that is shown.
struct LevelReport {
    int step = 0;
    Levels values;
    double level = 0; // As it is for this plane, also where the step finds it by itself.
};

struct ExploreReport {
    long request = -1;
    int plane = -1;
    bool isComplete = false; // All that was asked for is there.
    std::array<LayerReport, 2> layers;
    std::optional<Tally> difference; // From a pinned result of the same size.
    std::shared_ptr<const LevelReport>
        level; // Of the last step that has one, before any reduction.
    FrameCost cost;
};

} // namespace slicewise
