#include "gpu/steps/crop/crop.h"

#include "gpu/recipe/planner.h"
#include "gpu/recipe/steps_text.h"

namespace slicewise {
namespace {

void planCrop(const Step& step, Planner& planner)
{
    PixelBox box{step.whole("x"), step.whole("y"), step.whole("width"), step.whole("height")};
    Shape plane = planner.shape();
    if (planner.isTransposed())
        std::swap(plane.width, plane.height);
    if (box.left + box.width > plane.width || box.top + box.height > plane.height) {
        throw UsageError("The box of " + stepText(step) + " leaves the plane, which is "
                         + describe(plane) + " there. x and y count from 0.");
    }
    if (planner.isTransposed())
        box = {box.top, box.left, box.height, box.width};
    planner.add(CropOp{box}, {box.width, box.height, plane.samples, plane.type},
                {{.start = double(box.left)}, {.start = double(box.top)}});
}

std::string cropOfMiddle(const Geometry& input)
{
    const Shape& in = input.shape;
    return "crop(" + std::to_string(in.width / 4) + ", " + std::to_string(in.height / 4) + ", "
           + std::to_string(divideUp(in.width, 2)) + ", " + std::to_string(divideUp(in.height, 2))
           + ")";
}

Argument pixelCount(const char* name, const char* help, double least)
{
    return {.name = name,
            .type = ArgumentType::Whole,
            .help = help,
            .bounds = {least, maxSide},
            .unit = "px"};
}

} // namespace

const StepKind& cropStep()
{
    static const StepKind kind{
        .name = "crop",
        .help = "Keep a box of each plane.",
        .example = "crop(40, 40, 512, 512)",
        .arguments = {pixelCount("x", "The first column, counted from 0", 0),
                      pixelCount("y", "The first row, counted from 0", 0),
                      pixelCount("width", "How many columns", 1),
                      pixelCount("height", "How many rows", 1)},
        .plan = planCrop,
        .traits = [](const Step&) { return StepTraits{.fixesSize = true}; },
        .exampleFor = cropOfMiddle,
    };
    return kind;
}

} // namespace slicewise
