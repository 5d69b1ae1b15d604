#pragma once

#include "app/workspace/job.h"
#include "app/workspace/open_stack.h"

namespace slicewise {

struct ExploreSetup {
    std::shared_ptr<const OpenStack> stack;
    Recipe recipe;
    // On the worker thread. Complete means that both panes show all that was asked for.
    std::function<void(bool isComplete)> presented;
};

// Shows the slice that the controls ask for, beside its result or the whole stack's reduction.
std::unique_ptr<Job> makeExploreJob(Workbench& bench, const Controls& controls, ExploreSetup setup);

} // namespace slicewise
