#pragma once

#include "app/explore/excerpt.h"
#include "app/explore/explore_panes.h"
#include "app/explore/explore_report.h"
#include "app/stream/open_stack.h"
#include "app/worker/job.h"

namespace slicewise {

// Both functions are called on the worker thread.
struct ExploreSetup {
    std::shared_ptr<const OpenStack> stack; // That of the excerpt.
    Excerpt excerpt;
    ExplorePanes panes;
    long firstRequest; // Earlier requests were about another stack.
    std::shared_ptr<const std::atomic<bool>> isVisible; // The job rests while Explore is not.
    std::function<ExploreRequest()> newestRequest;
    std::function<void(const ExploreReport&)> reported;
};

// Keeps Explore's panes and figures up to date with the newest request, for as long as the excerpt
// serves.
std::unique_ptr<Job> makeExploreJob(Workbench& bench, ExploreSetup setup);

} // namespace slicewise
