#include "gpu/steps/interp2/interp2.h"

#include "gpu/recipe/planner.h"

namespace slicewise {
namespace {

constexpr Names<Sampling, 3> queryMethods{{{
    {Sampling::Linear, "linear", {"bilinear"}},
    {Sampling::Cubic, "cubic", {"bicubic"}},
    {Sampling::Nearest, "nearest"},
}}};

void planInterp2(const Step& step, Planner& planner)
{
    const ArrayOperand xq = planner.array(valueText(step.value("xq")));
    const ArrayOperand yq = planner.array(valueText(step.value("yq")));
    const ArrayOperand& columns = planner.isTransposed() ? yq : xq;
    const ArrayOperand& rows = planner.isTransposed() ? xq : yq;
    const bool areAlike = xq.shape.width == yq.shape.width && xq.shape.height == yq.shape.height;
    const bool spanGrid = columns.shape.height == 1 && rows.shape.width == 1;
    if (!(areAlike || spanGrid) || xq.shape.samples > 1 || yq.shape.samples > 1) {
        throw UsageError(
            "The coordinates of interp2 are " + planner.describe(xq.shape) + " and "
            + planner.describe(yq.shape)
            + ". They must be grey and of one size, or else xq one row and yq one column.");
    }

    const Shape in = planner.shape();
    const auto* outside = step.find<double>("outside");
    const Interp2Op op{step.choice("method", queryMethods), columns.index, rows.index,
                       outside ? *outside : NAN};
    Stage& stage =
        planner.add(op, {columns.shape.width, rows.shape.height, in.samples, realTypeFor(in.type)},
                    {.cosine = 0});
    stage.usesFloat64 =
        stage.usesFloat64 || needsDouble(xq.shape.type) || needsDouble(yq.shape.type);
}

StepTraits traitsOfInterp2(const Step& step)
{
    const auto* outside = step.find<double>("outside");
    return {
        .effect = Effect::Blends, .isProportional = !outside || *outside == 0, .fixesSize = true};
}

} // namespace

const StepKind& interp2Step()
{
    static const StepKind kind{
        .name = "interp2",
        .help = "Interpolate at the coordinates in two arrays, as interp2 does.",
        .example = "interp2(xq, yq)",
        .arguments =
            {
                {.name = "xq",
                 .type = ArgumentType::Array,
                 .help = "The columns, counted from 1",
                 .example = "xq"},
                {.name = "yq",
                 .type = ArgumentType::Array,
                 .help = "The rows, counted from 1",
                 .example = "yq"},
                {"method", ArgumentType::Choice, "The filter", "linear", wordsOf(queryMethods)},
                {.name = "outside",
                 .type = ArgumentType::Number,
                 .help = "The value beyond the outermost pixels",
                 .fallback = "NaN",
                 .words = {{"NaN"}},
                 .bounds = anyNumber,
                 .example = "0"},
            },
        .plan = planInterp2,
        .traits = traitsOfInterp2,
    };
    return kind;
}

} // namespace slicewise
