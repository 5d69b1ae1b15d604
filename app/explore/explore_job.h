#pragma once

#include "app/explore/excerpt.h"
#include "app/explore/explore_panes.h"
#include "app/explore/explore_report.h"
#include "app/stream/open_stack.h"
#include "app/worker/job.h"

namespace slicewise {

// By channel.
using SteadyLimits = std::map<int, Range<double>>;

// Both functions are called on the worker thread.
struct ExploreSetup {
    std::shared_ptr<const OpenStack> stack; // That of the excerpt.
    Excerpt excerpt;
    ExplorePanes panes;
    std::shared_ptr<std::mutex> paneMutex; // Held while both sides publish their pictures.
    long firstRequest;                     // Earlier requests were about another stack.
    std::shared_ptr<const std::atomic<bool>> isVisible; // The job rests while Explore is not.
    SteadyLimits savedLimits; // The result's, until the recipe or the kind of contrast changes.
    std::function<ExploreRequest()> newestRequest;
    std::function<void(const ExploreReport&)> reported;
};

// Keeps Explore's panes and figures up to date with the newest request, for as long as the excerpt
// serves.
std::unique_ptr<Job> makeExploreJob(Workbench& bench, ExploreSetup setup);

} // namespace slicewise
