#include "gpu/recipe/planner.h"

#include "gpu/steps/resize/resize.h"

namespace slicewise {
namespace {

void planPyramid(const Step& step, Planner& planner)
{
    planner.endLevel();
    for (int level = 1; level < step.whole("levels"); ++level) {
        addScaling(planner, 0.5);
        planner.endLevel();
    }
}

} // namespace

const StepKind& pyramidStep()
{
    static const StepKind kind{
        .name = "pyramid",
        .help = "Follow each plane with copies of half the size, and half again. Only convert may "
                "follow.",
        .example = "pyramid(3)",
        .arguments = {{.name = "levels",
                       .type = ArgumentType::Whole,
                       .help = "How many planes each gives, with itself",
                       .bounds = {1, mostLevels}}},
        .plan = planPyramid,
        .traits = [](const Step& step) { return StepTraits{.levels = step.whole("levels")}; },
    };
    return kind;
}

} // namespace slicewise
