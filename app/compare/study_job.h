#pragma once

#include "app/stream/open_stack.h"
#include "app/worker/job.h"

namespace slicewise {

// Measurements beside the race, which end once they have their answer.
struct StudySetup {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    std::vector<Strategy> strategies;
    // One of these is called, on the worker thread, as results come in.
    std::function<void(const std::vector<LaneResult>&)> surveyed;
    std::function<void(const Sweep&)> swept;
};

std::unique_ptr<Job> makeSurveyJob(Workbench& bench, const Controls& controls, StudySetup setup);
std::unique_ptr<Job> makeSweepJob(Workbench& bench, const Controls& controls, StudySetup setup,
                                  SweepAxis axis);

} // namespace slicewise
