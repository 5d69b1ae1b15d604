#include "gpu/steps/flip/flip.h"

#include "gpu/recipe/planner.h"

namespace slicewise {
namespace {

void planFlip(const Step& step, Planner& planner)
{
    const FlipOp op{step.is("axis", "x") != planner.isTransposed()};
    const Shape shape = planner.shape();
    Placement placement;
    if (op.reversesColumns)
        placement.x = {.start = double(shape.width), .scale = -1};
    else
        placement.y = {.start = double(shape.height), .scale = -1};
    planner.add(op, shape, placement);
}

} // namespace

const StepKind& flipStep()
{
    static const StepKind kind{
        .name = "flip",
        .help = "Mirror each plane.",
        .example = "flip(x)",
        .arguments = {{.name = "axis",
                       .type = ArgumentType::Choice,
                       .help = "x swaps left and right, and y top and bottom",
                       .words = {{"x", {"horizontal"}}, {"y", {"vertical"}}}}},
        .plan = planFlip,
        .traits = [](const Step&) { return StepTraits{}; },
    };
    return kind;
}

} // namespace slicewise
