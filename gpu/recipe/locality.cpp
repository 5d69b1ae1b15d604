#include "gpu/recipe/locality.h"

#include "gpu/recipe/plan.h"

#include <cmath>
#include <numeric>

namespace slicewise {
namespace {

constexpr int largestGrid = 1024;

// The least count of pixels that the scale turns into a whole number, or 0.
int gridFor(double scale)
{
    for (int pixels = 1; pixels <= largestGrid; ++pixels) {
        if (std::abs(pixels * scale - std::round(pixels * scale)) < 1e-9)
            return pixels;
    }
    return 0;
}

bool staysInPlace(const Placement& placement)
{
    return placement.cosine == 1 && placement.x.scale > 0 && placement.y.scale > 0
           && std::max(placement.x.halo, placement.y.halo) < Placement::wholePlane;
}

std::optional<int> firstStepWith(const Recipe& recipe, bool (*test)(const Step&))
{
    const auto found = std::ranges::find_if(
        recipe.steps, [&](const Step& step) { return step.isOn && test(step); });
    return found == recipe.steps.end() ? std::nullopt
                                       : std::optional<int>(found - recipe.steps.begin());
}

} // namespace

std::optional<LeadingCrop> leadingCropOf(const Recipe& recipe, const Shape& input)
{
    const auto first = std::ranges::find_if(recipe.steps, &Step::isOn);
    if (first == recipe.steps.end() || !first->traits().fixesSize
        || first->traits().effect != Effect::Keeps || !first->arrayNames().empty())
        return std::nullopt;
    const auto index = static_cast<int>(first - recipe.steps.begin());
    const std::vector<Stage> stages = plan(recipe.upTo(index + 1), input).allStages();
    if (stages.size() != 1)
        return std::nullopt;
    const Placement& at = stages[0].placement;
    if (at.cosine != 1 || at.x.scale != 1 || at.y.scale != 1 || at.x.halo > 0 || at.y.halo > 0)
        return std::nullopt;
    LeadingCrop crop{{static_cast<int>(at.x.start), static_cast<int>(at.y.start),
                      stages[0].out.width, stages[0].out.height},
                     recipe};
    crop.rest.steps[index].isOn = false;
    return crop;
}

std::optional<int> firstStepTiedToSize(const Recipe& recipe)
{
    return firstStepWith(recipe, [](const Step& step) {
        return step.traits().fixesSize || step.traits().readsPlace || !step.arrayNames().empty();
    });
}

Locality localityOf(const Recipe& recipe, const Shape& input)
{
    const auto readsAll = [](const Step& step) {
        return step.traits().wholeStackArgument || step.traits().levels > 1;
    };
    for (const auto& step : {firstStepTiedToSize(recipe), firstStepWith(recipe, readsAll)}) {
        if (step)
            return {.wholePlaneStep = step};
    }
    Locality locality;
    std::array scales{1.0, 1.0};
    double halo = 0;
    for (const Stage& stage :
         plan(recipe, Shape{2 * largestGrid, 2 * largestGrid, input.samples, input.type})
             .allStages()) {
        const Placement& at = stage.placement;
        if (!staysInPlace(at))
            return {.wholePlaneStep = stage.step};
        halo += std::max((at.x.halo + 1) / scales[0], (at.y.halo + 1) / scales[1]);
        scales = {scales[0] * at.x.scale, scales[1] * at.y.scale};
        locality.grid = std::lcm(locality.grid, std::lcm(gridFor(scales[0]), gridFor(scales[1])));
        if (locality.grid == 0 || locality.grid > largestGrid || halo > largestGrid)
            return {.wholePlaneStep = stage.step};
    }
    locality.halo = static_cast<int>(std::ceil(halo));
    return locality;
}

} // namespace slicewise
