#include "gpu/steps/threshold/threshold.h"

#include "gpu/recipe/planner.h"
#include "gpu/steps/gray/gray.h"
#include "gpu/steps/threshold/otsu.h"

namespace slicewise {
namespace {

void planThreshold(const Step& step, Planner& planner)
{
    addGray(planner);
    const auto* level = step.find<double>("level");
    const Shape in = planner.shape();
    planner.add(ThresholdOp{level ? *level : otsuLevelIn(planner.findings())},
                {in.width, in.height, 1, PixelType::UInt8});
}

StepTraits traitsOfThreshold(const Step& step)
{
    return {.effect = Effect::Masks,
            .isProportional = false,
            .wholeStackArgument = step.is("level", "otsu") ? "level" : nullptr};
}

} // namespace

const StepKind& thresholdStep()
{
    static const StepKind kind{
        .name = "threshold",
        .help = "255 where the value is above a level, and else 0. Colour is turned to grey first.",
        .example = "threshold(otsu)",
        .arguments = {{.name = "level",
                       .type = ArgumentType::Level,
                       .help =
                           "In the pixels' own units. otsu finds one for each channel of the stack",
                       .fallback = "otsu",
                       .words = {{"otsu"}},
                       .bounds = anyNumber,
                       .example = "100"}},
        .plan = planThreshold,
        .traits = traitsOfThreshold,
        .prepass = otsuPrepass(),
        .level = {[](const Step&) { return Step(*findStepKind("gray")); }},
    };
    return kind;
}

} // namespace slicewise
