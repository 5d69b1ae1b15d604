#include "gpu/steps/median/median.h"

#include "gpu/recipe/planner.h"

namespace slicewise {
namespace {

void planMedian(const Step& step, Planner& planner)
{
    const MedianOp op{step.whole("size"), step.choice("border", borderNames)};
    const int reach = op.size / 2;
    const auto [out, placement] =
        planner.neighbourhood({reach, reach, reach, reach}, op.border, "The median needs");
    if (op.size > 1)
        planner.add(op, out, placement);
}

} // namespace

const StepKind& medianStep()
{
    static const StepKind kind{
        .name = "median",
        .help = "The middle value of a square round each pixel. With border=zero it is medfilt2.",
        .example = "median(3)",
        .arguments =
            {
                {.name = "size",
                 .type = ArgumentType::Whole,
                 .help = "The side of the square",
                 .fallback = "3",
                 .bounds = {.least = 1, .most = MedianOp::largestSize, .isOdd = true},
                 .unit = "px"},
                {"border", ArgumentType::Choice, "What lies outside the plane", "replicate",
                 wordsOf(borderNames)},
            },
        .plan = planMedian,
        .traits = [](const Step&) { return StepTraits{.effect = Effect::Blends}; },
    };
    return kind;
}

} // namespace slicewise
