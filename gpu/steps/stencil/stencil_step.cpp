#include "gpu/steps/stencil/stencil_op.h"

#include "gpu/recipe/planner.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/stencil/cuda_source.h"

namespace slicewise {
namespace {

void planStencil(const Step& step, Planner& planner)
{
    StencilOp op{*step.find<Stencil>("expression"), step.choice("border", borderNames)};
    for (Stencil::Offset& offset : op.stencil.offsets) {
        if (planner.isTransposed())
            std::swap(offset.dy, offset.dx);
    }
    auto [out, placement] =
        planner.neighbourhood(reachOf(op.stencil), op.border, "The stencil needs");
    out.type = realTypeFor(out.type);
    planner.add(std::move(op), out, placement);
}

} // namespace

KernelPointer StencilOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    return RowChainOp::cpuKernel(stage, how);
}

const StepKind& stencilStep()
{
    static const StepKind kind{
        .name = "stencil",
        .help = "Your own expression of the pixels round each one.",
        .example = "stencil(\"(I(-1,0) + I(1,0) + I(0,-1) + I(0,1))/4\")",
        .arguments =
            {
                {.name = "expression",
                 .type = ArgumentType::Expression,
                 .help = "I(dy,dx) is the pixel so far down and right",
                 .example = "\"I(0,1) - I(0,0)\""},
                {"border", ArgumentType::Choice, "What lies outside the plane", "replicate",
                 wordsOf(borderNames)},
            },
        .plan = planStencil,
        .traits =
            [](const Step&) {
                return StepTraits{.effect = Effect::Measures, .isProportional = false};
            },
        .kernelText = [](const Stage& stage) { return cudaSourceOf(stage).text; },
    };
    return kind;
}

} // namespace slicewise
