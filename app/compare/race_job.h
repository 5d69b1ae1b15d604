#pragma once

#include "app/compare/lane_show.h"
#include "app/stream/open_stack.h"

namespace slicewise {

struct RaceReport {
    Comparison comparison;
    double slowdown = 0;                        // The pictures' slowdown. 0 until they move.
    std::vector<DisplayCost> displayCosts = {}; // By lane, in a live race.
    bool hasFailed = false;
};

struct RaceSetup {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    std::vector<Strategy> strategies;
    std::shared_ptr<const RaceControls> controls;
    LanePanes panes;
    // Both functions are called on the worker thread.
    std::function<void()> presented;
    std::function<void(const RaceReport&)> reported;
};

// Measures the lanes at full speed, and shows their pictures in slow motion.
std::unique_ptr<Job> makeRaceJob(Workbench& bench, RaceSetup setup);

// Measures nothing. It computes the pictures here, and moves them at the recorded rates.
std::unique_ptr<Job> makeReplayJob(Workbench& bench, RaceSetup setup, Comparison recording);

// Picks so few slices that a pass takes a fraction of a second, and a verdict comes soon.
Slices slicesToRace(const OpenStack& stack, const Recipe& recipe, const Capabilities& device);

} // namespace slicewise
