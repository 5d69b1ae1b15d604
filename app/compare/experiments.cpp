#include "app/compare/experiments.h"

#include "app/compare/race_controls.h"
#include "gpu/recipe/flags.h"

namespace slicewise {

std::vector<Strategy> Experiment::lanesOn(const Capabilities& device) const
{
    std::vector<Strategy> lanes;
    for (const Strategy& strategy : strategies) {
        if (lanes.size() < mostLanes && whyUnsupported(strategy, device).empty())
            lanes.push_back(strategy);
    }
    return lanes;
}

std::span<const Experiment> allExperiments()
{
    static const std::vector<Experiment> experiments{
        {"Allocate Once or Every Time",
         "sample:noise:100x100x1000:float64",
         parseRecipe("--size 1024x1024 --reduce sum"),
         {strategyNamed("per-iteration"), strategyNamed("preallocated")}},
        {"Host or Device Input and Output",
         "sample:noise:1024x1024x64:uint8",
         parseRecipe("--edges threshold --threshold 60"),
         {strategyNamed("preallocated+result=host"), strategyNamed("preallocated+input=device")}},
        {"The Pool That Gives Its Memory Back",
         "sample:phantom",
         parseRecipe("--scale 4 --edges magnitude"),
         {strategyNamed("pool+allocate=default-pool"), strategyNamed("pool")}},
        {"Launch Overhead",
         "sample:noise:32x32x1000:float32",
         parseRecipe("--scale 2 --edges magnitude --reduce sum"),
         {strategyNamed("resident"), strategyNamed("graph"), strategyNamed("fastest")}},
        {"Grids of Different Sizes",
         "sample:ragged",
         parseRecipe("--stencil '(I(-1,0) + I(1,0) + I(0,-1) + I(0,1))/4'"),
         {strategyNamed("grids-per-pass"), strategyNamed("grids-once"),
          strategyNamed("grids-one-launch"), strategyNamed("slab-packed"),
          strategyNamed("slab-padded")}},
    };
    return experiments;
}

} // namespace slicewise
