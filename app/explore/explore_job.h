#pragma once

#include "app/explore/explore_report.h"
#include "app/stream/open_stack.h"
#include "app/worker/job.h"

namespace slicewise {

// Both functions are called on the worker thread.
struct ExploreSetup {
    std::shared_ptr<const OpenStack> stack;
    std::function<ExploreRequest()> newestRequest;
    std::function<void(const ExploreReport&)> reported;
};

// Keeps Explore's panes and figures in step with the newest request, for as long as the stack is
// open.
std::unique_ptr<Job> makeExploreJob(Workbench& bench, const Controls& controls, ExploreSetup setup);

} // namespace slicewise
