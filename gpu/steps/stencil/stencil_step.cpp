#include "gpu/steps/stencil/stencil_op.h"

#include "gpu/recipe/planner.h"
#include "gpu/steps/fused/fused.h"
#include "gpu/steps/stencil/cuda_source.h"

namespace slicewise {
namespace {

using Op = Stencil::Op;

ArrayOperand arrayLike(const Shape& input, const std::string& name, Planner& planner)
{
    const ArrayOperand array = planner.array(name);
    const Shape& own = array.shape;
    if (own.width == input.width && own.height == input.height
        && (own.samples == 1 || own.samples == input.samples))
        return array;
    throw UsageError("The array " + name + " is " + planner.describe(own)
                     + ", and the planes that reach the stencil are " + planner.describe(input)
                     + ". They must have one size.");
}

void planStencil(const Step& step, Planner& planner)
{
    StencilOp op{*step.find<Stencil>("expression"), step.choice("border", borderNames)};
    for (Stencil::Offset& offset : op.stencil.offsets) {
        if (planner.isTransposed())
            std::swap(offset.dy, offset.dx);
    }
    for (Stencil::Node& node : op.stencil.tree) {
        if (planner.isTransposed() && (node.op == Op::Row || node.op == Op::Column))
            node.op = node.op == Op::Row ? Op::Column : Op::Row;
        if (node.op == Op::Slice && planner.hasFoldedZ())
            node = {Op::Number, 0};
    }
    for (const std::string& name : op.stencil.arrays)
        op.arrays.push_back(arrayLike(planner.shape(), name, planner));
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
                 .help = "I(dy,dx) is the pixel so far down and right, and NAME(dy,dx) that of an "
                         "array",
                 .example = "\"I(0,1) - I(0,0)\""},
                {"border", ArgumentType::Choice, "What lies outside the plane", "replicate",
                 wordsOf(borderNames)},
            },
        .plan = planStencil,
        .traits =
            [](const Step& step) {
                const Stencil& stencil = *step.find<Stencil>("expression");
                return StepTraits{.effect = Effect::Measures,
                                  .isProportional = false,
                                  .readsSlice = stencil.has(Op::Slice),
                                  .readsPlace = stencil.has(Op::Row) || stencil.has(Op::Column)};
            },
        .kernelText = [](const Stage& stage) { return cudaSourceOf(stage).text; },
    };
    return kind;
}

} // namespace slicewise
