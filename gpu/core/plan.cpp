#include "gpu/core/plan.h"

#include "gpu/core/error.h"

#include <cmath>

namespace slicewise {
namespace {

// An antialiased filter is stretched by the inverse of the scale, and every tap is evaluated.
constexpr double smallestScale = 1e-6;

int checkedSide(double side)
{
    if (side < 1 || side > maxSide) {
        throw UsageError("Each side of the resized plane must be from 1 to "
                         + std::to_string(maxSide) + " pixels. Change the scale or the size.");
    }
    return static_cast<int>(side);
}

Stage resizeStage(const Recipe& recipe, const Shape& in)
{
    ResizeStep step{.method = recipe.method, .antialias = recipe.antialias};
    Shape out = in;
    if (const auto* scale = std::get_if<Scale>(&recipe.resize)) {
        if (!(scale->factor >= smallestScale))
            throw UsageError("The scale must be a number of at least 1e-6.");
        step.scaleX = step.scaleY = scale->factor;
        out.width = checkedSide(std::ceil(in.width * scale->factor));
        out.height = checkedSide(std::ceil(in.height * scale->factor));
    } else {
        const Size size = std::get<Size>(recipe.resize);
        out.width = checkedSide(size.width);
        out.height = checkedSide(size.height);
        step.scaleX = static_cast<double>(out.width) / in.width;
        step.scaleY = static_cast<double>(out.height) / in.height;
    }
    return {step, in, out};
}

Stage edgesStage(const Recipe& recipe, const Shape& in)
{
    if (recipe.threshold && !(*recipe.threshold >= 0))
        throw UsageError("The threshold must be a number of at least 0, or auto.");
    Shape out = in;
    if (recipe.edges == EdgeMode::Magnitude)
        out.type = needsDouble(in.type) ? PixelType::Float64 : PixelType::Float32;
    else
        out.type = PixelType::UInt8;
    if (recipe.border == Border::Valid) {
        if (in.width < 3 || in.height < 3) {
            throw UsageError("The valid border leaves nothing of a plane of " + describe(in)
                             + ". Edges need 3 x 3 pixels, or another border.");
        }
        out.width -= 2;
        out.height -= 2;
    }
    return {EdgesStep{recipe.edges, recipe.border, recipe.threshold}, in, out};
}

Stage reduceStage(Reduction reduction, const Shape& in)
{
    Shape out = in;
    const bool adds = reduction == Reduction::Sum || reduction == Reduction::Mean;
    if (adds && in.type != PixelType::Float32)
        out.type = PixelType::Float64;
    return {ReduceStep{reduction}, in, out};
}

} // namespace

Plan plan(const Recipe& recipe, const Shape& input)
{
    Plan result{input, {}, {}, input};
    Shape& shape = result.output;
    const auto append = [&](const Stage& stage) {
        result.stages.push_back(stage);
        shape = stage.out;
    };

    const bool findsEdges = recipe.edges != EdgeMode::None;
    if (shape.samples > 1 && (recipe.gray || findsEdges))
        append({GrayStep{}, shape, {shape.width, shape.height, 1, shape.type}});
    if (recipe.resizes())
        append(resizeStage(recipe, shape));
    if (findsEdges)
        append(edgesStage(recipe, shape));
    if (recipe.reduces())
        append(reduceStage(recipe.reduce, shape));

    Stage convert{ConvertStep{}, shape, shape};
    if (std::holds_alternative<InputType>(recipe.convert))
        convert.out.type = input.type;
    else if (const auto* type = std::get_if<PixelType>(&recipe.convert))
        convert.out.type = *type;
    if (convert.out.type != shape.type || recipe.reduce == Reduction::Mean) {
        if (recipe.reduces())
            result.finish = convert;
        else
            result.stages.push_back(convert);
        shape = convert.out;
    }
    return result;
}

} // namespace slicewise
