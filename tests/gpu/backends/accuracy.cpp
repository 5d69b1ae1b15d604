#include "tests/gpu/backends/accuracy.h"

#include "tests/support/stencil_cases.h"

#include <algorithm>

namespace slicewise::test {
namespace {

double toleranceFor(const Image& input, const Image& expected)
{
    return (expected.type == "float32" ? 1e-5 : 1e-12)
           * std::max(largestFinite(input), largestFinite(expected));
}

std::string filterInaccuracy(const Image& input, const Image& actual, const Image& expected)
{
    if (!reference::isInteger(expected.type))
        return differenceBeyond(toleranceFor(input, expected), actual, expected);
    if (std::string difference = differenceBeyond(2, actual, expected); !difference.empty())
        return difference;
    std::size_t offByTwo = 0;
    for (std::size_t i = 0; i < actual.values.size(); ++i)
        offByTwo += std::abs(actual.values[i] - expected.values[i]) > 1;
    return offByTwo * 1000 <= actual.values.size() ? "" : "over 0.1% of pixels are off by 2";
}

std::string resizeInaccuracy(const Recipe& step, const Image& input, const Image& actual)
{
    reference::Resize how{0, 0, 0, 0, methodNames.nameOf(step.method), step.antialias};
    if (const auto* scale = std::get_if<Scale>(&step.resize)) {
        how.scaleX = how.scaleY = scale->factor;
        how.width = static_cast<int>(std::ceil(input.width * scale->factor));
        how.height = static_cast<int>(std::ceil(input.height * scale->factor));
    } else {
        how.width = std::get<Size>(step.resize).width;
        how.height = std::get<Size>(step.resize).height;
        how.scaleX = static_cast<double>(how.width) / input.width;
        how.scaleY = static_cast<double>(how.height) / input.height;
    }
    Image expected = reference::resize(input, how);
    const auto isBoth = [&](double scale) { return how.scaleX == scale && how.scaleY == scale; };
    const bool isDyadic = (how.method == "bilinear" || how.method == "bicubic")
                          && input.type == "uint8" && (isBoth(2) || isBoth(0.5));
    if (how.method == "nearest" || isBoth(1) || isDyadic)
        return differenceBeyond(0, actual, expected);

    if (!std::ranges::all_of(input.values, [](double value) { return std::isfinite(value); })) {
        const Image reach = reference::resizeReach(input, how);
        for (std::size_t i = 0; i < std::min(reach.values.size(), actual.values.size()); ++i) {
            if (std::isnan(reach.values[i]) && !std::isfinite(actual.values[i]))
                expected.values[i] = NAN;
        }
    }
    return filterInaccuracy(input, actual, expected);
}

std::string edgesInaccuracy(const Recipe& step, const Image& input, const Image& actual)
{
    auto [expected, isNearTie] = reference::edges(input, edgeModeNames.nameOf(step.edges),
                                                  borderNames.nameOf(step.border), step.threshold);
    if (step.edges == EdgeMode::Magnitude)
        return differenceBeyond(toleranceFor(input, expected), actual, expected);
    for (std::size_t i = 0; i < std::min(expected.values.size(), actual.values.size()); ++i) {
        if (input.type != "uint8" && isNearTie.values[i] != 0)
            expected.values[i] = actual.values[i] == 0 ? 0 : 255;
    }
    return differenceBeyond(0, actual, expected);
}

std::string stencilInaccuracy(const Recipe& step, const Image& input, const Image& actual)
{
    const auto known = std::ranges::find(stencilCases, step.stencil->text, &StencilCase::text);
    if (known == stencilCases.end())
        return "there is no formula for this stencil";
    const double parameter =
        step.stencil->parameters.empty() ? 1 : step.stencil->parameters[0].value;
    const Image expected = reference::stencil(
        input, borderNames.nameOf(step.border),
        [&](const reference::Neighbours& at) { return known->formula(at, parameter); });
    return differenceBeyond(toleranceFor(input, expected), actual, expected);
}

std::string planeInaccuracy(const Recipe& step, const Image& input, const Image& actual)
{
    if (step.gray)
        return filterInaccuracy(input, actual, reference::gray(input));
    if (step.resizes())
        return resizeInaccuracy(step, input, actual);
    if (step.smooth)
        return filterInaccuracy(input, actual, reference::smooth(input, *step.smooth));
    if (step.stencil)
        return stencilInaccuracy(step, input, actual);
    if (step.edges != EdgeMode::None)
        return edgesInaccuracy(step, input, actual);
    const Image expected =
        reference::convert(input, pixelTypeNames.nameOf(std::get<PixelType>(step.convert)));
    return differenceBeyond(expected.type == "float32" ? toleranceFor(input, expected) : 0, actual,
                            expected);
}

} // namespace

std::vector<Recipe> stepsOf(const Recipe& recipe, const Shape& input)
{
    std::vector<Recipe> steps;
    if (recipe.gray || (input.samples > 1 && recipe.edges != EdgeMode::None))
        steps.push_back({.gray = true});
    if (recipe.resizes())
        steps.push_back(
            {.resize = recipe.resize, .method = recipe.method, .antialias = recipe.antialias});
    // Smoothing rounds only if no stencil or edges follow.
    if (recipe.smooth && recipe.hasBorder() && isInteger(input.type))
        steps.push_back(
            {.convert = needsDouble(input.type) ? PixelType::Float64 : PixelType::Float32});
    if (recipe.smooth)
        steps.push_back({.smooth = recipe.smooth});
    if (recipe.stencil)
        steps.push_back({.stencil = recipe.stencil, .border = recipe.border});
    if (recipe.edges != EdgeMode::None)
        steps.push_back(
            {.edges = recipe.edges, .threshold = recipe.threshold, .border = recipe.border});
    if (recipe.reduces())
        steps.push_back({.reduce = recipe.reduce});
    if (std::holds_alternative<InputType>(recipe.convert))
        steps.push_back({.convert = input.type});
    if (std::holds_alternative<PixelType>(recipe.convert))
        steps.push_back({.convert = recipe.convert});
    return steps;
}

std::string inaccuracyOf(const Recipe& step, const Stack& input, const Stack& result)
{
    if (result.size() != (step.reduces() ? 1 : input.size()))
        return "the number of planes is wrong";
    if (step.reduces()) {
        const Image expected = reference::reduce(input, reductionNames.nameOf(step.reduce));
        double tolerance = 0;
        for (const Image& plane : input) {
            if (step.reduce == Reduction::Sum || step.reduce == Reduction::Mean)
                tolerance = std::max(tolerance, toleranceFor(plane, expected));
        }
        return differenceBeyond(tolerance, result[0], expected);
    }
    for (std::size_t i = 0; i < input.size(); ++i) {
        if (const std::string problem = planeInaccuracy(step, input[i], result[i]);
            !problem.empty())
            return "plane " + std::to_string(i) + ": " + problem;
    }
    return {};
}

} // namespace slicewise::test
