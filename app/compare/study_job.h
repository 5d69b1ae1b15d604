#pragma once

#include "app/compare/race_controls.h"
#include "app/stream/open_stack.h"
#include "app/worker/job.h"

namespace slicewise {

// Measurements beside the race, which end once they have their answer.
struct StudySetup {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    std::vector<Strategy> strategies;
    std::shared_ptr<const RaceControls> controls;
    // One of these functions is called, on the worker thread, as results come in.
    std::function<void(const std::vector<LaneResult>&)> surveyed;
    std::function<void(const Sweep&)> swept;
};

std::unique_ptr<Job> makeSurveyJob(Workbench& bench, StudySetup setup);
std::unique_ptr<Job> makeSweepJob(Workbench& bench, StudySetup setup, SweepAxis axis);

} // namespace slicewise
