#include "gpu/recipe/plan.h"

#include "gpu/core/error.h"
#include "gpu/core/number_text.h"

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
    // Only integers, which are rounded after each axis, show which went first.
    step.verticalOnTie = !recipe.isTransposed || !isInteger(in.type);
    Shape out = in;
    if (const auto* scale = std::get_if<Scale>(&recipe.resize)) {
        if (!(scale->factor >= smallestScale))
            throw UsageError("The scale must be a number of at least 1e-6.");
        step.scaleX = step.scaleY = scale->factor;
        out.width = checkedSide(std::ceil(in.width * scale->factor));
        out.height = checkedSide(std::ceil(in.height * scale->factor));
    } else {
        Size size = std::get<Size>(recipe.resize);
        if (recipe.isTransposed)
            std::swap(size.width, size.height);
        out.width = checkedSide(size.width);
        out.height = checkedSide(size.height);
        step.scaleX = static_cast<double>(out.width) / in.width;
        step.scaleY = static_cast<double>(out.height) / in.height;
    }
    return {step, in, out};
}

PixelType realTypeFor(PixelType type)
{
    return needsDouble(type) ? PixelType::Float64 : PixelType::Float32;
}

Stage smoothStage(double sigma, const Shape& in, bool rounds)
{
    if (!(sigma > 0 && sigma <= largestSigma)) {
        throw UsageError("The smoothing's sigma must be above 0 and at most "
                         + exactText(largestSigma) + ".");
    }
    Shape out = in;
    if (!rounds)
        out.type = realTypeFor(in.type);
    return {SmoothStep{sigma}, in, out};
}

// needs is the subject and verb of a sentence.
Shape withoutRim(const Shape& in, const Reach& rim, const std::string& needs)
{
    Shape out = in;
    out.width -= rim.left + rim.right;
    out.height -= rim.above + rim.below;
    if (out.width < 1 || out.height < 1) {
        throw UsageError("The valid border leaves nothing of a plane of " + describe(in) + ". "
                         + needs + " " + std::to_string(rim.left + rim.right + 1) + " x "
                         + std::to_string(rim.above + rim.below + 1)
                         + " pixels, or another border.");
    }
    return out;
}

Stage stencilStage(const Recipe& recipe, const Shape& in)
{
    StencilStep step{*recipe.stencil, recipe.border};
    for (Stencil::Offset& offset : step.stencil.offsets) {
        if (recipe.isTransposed)
            std::swap(offset.dy, offset.dx);
    }
    Shape out = withoutRim(in, step.rim(), "The stencil needs");
    out.type = realTypeFor(in.type);
    return {step, in, out};
}

Stage edgesStage(const Recipe& recipe, const Shape& in)
{
    if (recipe.threshold && !(*recipe.threshold >= 0))
        throw UsageError("The threshold must be a number of at least 0, or auto.");
    Shape out = recipe.border == Border::Valid ? withoutRim(in, {1, 1, 1, 1}, "Edges need") : in;
    out.type = recipe.edges == EdgeMode::Magnitude ? realTypeFor(in.type) : PixelType::UInt8;
    return {EdgesStep{recipe.edges, recipe.border, recipe.threshold}, in, out};
}

Stage reduceStage(Reduction reduction, const Shape& in)
{
    Shape out = in;
    const bool adds = reduction == Reduction::Sum || reduction == Reduction::Mean;
    if (adds && in.type != PixelType::Float32)
        out.type = PixelType::Float64;
    // Integers add up exactly in float64.
    return {ReduceStep{reduction, adds && !isInteger(in.type)}, in, out};
}

Stage convertStage(const Recipe& recipe, const Shape& in, PixelType inputType)
{
    Stage stage{ConvertStep{}, in, in};
    if (std::holds_alternative<InputType>(recipe.convert))
        stage.out.type = inputType;
    else if (const auto* type = std::get_if<PixelType>(&recipe.convert))
        stage.out.type = *type;
    return stage;
}

void addPyramid(Plan& plan, const Recipe& recipe, Shape shape)
{
    if (recipe.reduce == Reduction::Mean)
        plan.finish = Stage{ConvertStep{}, shape, shape};
    for (int i = 0; i <= recipe.onlyLevel.value_or(recipe.pyramid - 1); ++i) {
        Level& level = plan.levels.emplace_back();
        if (i > 0) {
            level.shrink =
                resizeStage({.resize = Scale{0.5}, .isTransposed = recipe.isTransposed}, shape);
            shape = level.shrink->out;
        }
        level.isResult = recipe.onlyLevel.value_or(i) == i;
        if (!level.isResult)
            continue;
        const Stage convert = convertStage(recipe, shape, plan.input.type);
        if (convert.out.type != shape.type)
            level.convert = convert;
        plan.outputs.push_back(convert.out);
    }
}

void addConversion(Plan& plan, const Recipe& recipe, const Shape& shape)
{
    const Stage convert = convertStage(recipe, shape, plan.input.type);
    plan.outputs.push_back(convert.out);
    if (convert.out.type == shape.type && recipe.reduce != Reduction::Mean)
        return;
    if (recipe.reduces())
        plan.finish = convert;
    else
        plan.stages.push_back(convert);
}

} // namespace

std::size_t Plan::outputBytes() const
{
    std::size_t bytes = 0;
    for (const Shape& shape : outputs)
        bytes += shape.bytes();
    return bytes;
}

const ReduceStep* Plan::reduction() const
{
    return stages.empty() ? nullptr : stages.back().as<ReduceStep>();
}

Plan plan(const Recipe& recipe, const Shape& input)
{
    Plan result;
    Shape shape = result.input = input;
    const auto append = [&](const Stage& stage) {
        result.stages.push_back(stage);
        shape = stage.out;
    };

    const bool findsEdges = recipe.edges != EdgeMode::None;
    if (shape.samples > 1 && (recipe.gray || findsEdges))
        append({GrayStep{}, shape, {shape.width, shape.height, 1, shape.type}});
    if (recipe.resizes())
        append(resizeStage(recipe, shape));
    // A stencil or edges would draw the steps between rounded values as contours.
    if (recipe.smooth)
        append(smoothStage(*recipe.smooth, shape, !recipe.stencil && !findsEdges));
    if (recipe.stencil)
        append(stencilStage(recipe, shape));
    if (findsEdges)
        append(edgesStage(recipe, shape));
    if (recipe.reduces())
        append(reduceStage(recipe.reduce, shape));

    if (recipe.pyramid > 1)
        addPyramid(result, recipe, shape);
    else
        addConversion(result, recipe, shape);
    result.output = result.outputs.front();
    return result;
}

void requireReducible(const Shape& first, const Shape& other)
{
    if (!(first == other)) {
        throw UsageError("Planes of " + describe(other)
                         + " cannot be reduced together with planes of " + describe(first)
                         + ". Give them one size with --size.");
    }
}

void requireReducible(const Plan& first, const Plan& other)
{
    if (first.reduction())
        requireReducible(first.stages.back().in, other.stages.back().in);
}

} // namespace slicewise
