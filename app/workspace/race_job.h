#pragma once

#include "app/workspace/job.h"
#include "app/workspace/open_stack.h"

namespace slicewise {

struct RaceReport {
    Comparison comparison;
    double slowdown = 0; // Of the pictures. 0 until they move.
    bool hasFailed = false;
};

struct RaceSetup {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    std::vector<Strategy> strategies;
    // Both are called on the worker thread.
    std::function<void()> presented;
    std::function<void(const RaceReport&)> reported;
};

// Measures the lanes at full speed, and shows their pictures in slow motion.
std::unique_ptr<Job> makeRaceJob(Workbench& bench, const Controls& controls, RaceSetup setup);

} // namespace slicewise
