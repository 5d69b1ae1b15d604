#include "gpu/steps/gray/gray.h"

#include "gpu/recipe/planner.h"
#include "gpu/steps/fused/fused.h"

namespace slicewise {

void addGray(Planner& planner)
{
    if (const Shape in = planner.shape(); in.samples > 1)
        planner.add(GrayOp{}, {in.width, in.height, 1, in.type});
}

KernelPointer GrayOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    return RowChainOp::cpuKernel(stage, how);
}

const StepKind& grayStep()
{
    static const StepKind kind{
        .name = "gray",
        .help = "Turn colour to grey, as rgb2gray does.",
        .example = "gray",
        .arguments = {},
        .plan = [](const Step&, Planner& planner) { addGray(planner); },
        .traits = [](const Step&) { return StepTraits{}; },
        .synonym = "grey",
    };
    return kind;
}

} // namespace slicewise
