#include "app/workspace/export_plan.h"

#include "app/io/output_file.h"
#include "app/io/plane_groups.h"
#include "gpu/core/plan.h"
#include "gpu/lab/units.h"

namespace slicewise {

OutputRequest planOutput(const SourcePointer& source, const Recipe& recipe)
{
    const StackInfo& in = source->info();
    const Plan steps = plan(recipe, in.shape);
    StackInfo out{"", steps.output, in.planes, in.axes, in.calibration};
    for (const Stage& stage : steps.stages) {
        if (const auto* resize = stage.as<ResizeStep>()) {
            out.calibration.x /= resize->scaleX;
            out.calibration.y /= resize->scaleY;
        }
    }
    if (recipe.reduces()) {
        out.axes = PlaneGroups(source, recipe.along).axes();
        out.planes = static_cast<int>(out.axes.product());
        out.calibration.z *= recipe.along == Along::T;
        out.calibration.seconds *= recipe.along == Along::Z;
    }
    if (double(steps.outputBytes()) * out.planes > 1e18
        || double(out.planes) * recipe.pyramid > std::numeric_limits<int>::max())
        throw UsageError("The result would be larger than any disk. Lower the output size.");
    OutputRequest request{"", false, out, steps.outputBytes() * out.planes};
    if (recipe.pyramid > 1) {
        request.stack.planes *= recipe.pyramid;
        request.stack.axes = {1, request.stack.planes, 1};
        request.stack.isRagged = !(steps.outputs.back() == out.shape);
    }
    for (int i = 1; in.isRagged && i < in.planes; ++i) {
        const Plan own = plan(recipe, source->shape(i));
        requireReducible(steps, own);
        request.stack.isRagged = request.stack.isRagged || !(own.output == out.shape);
        request.pixelBytes += own.outputBytes() - steps.outputBytes();
    }
    if (in.isRagged || recipe.pyramid > 1)
        request.stack.calibration = {}; // It was only the first plane's.
    return request;
}

std::string planesText(const StackInfo& stack)
{
    return countText(stack.planes, "plane")
           + (stack.isRagged ? " of several sizes, the first " : " of ") + describe(stack.shape);
}

std::string sizeText(const OutputRequest& request)
{
    const bool shrinks = !request.path.empty() && isCompressed(request);
    return planesText(request.stack) + (shrinks ? ", up to " : ", ")
           + bytesText(request.pixelBytes);
}

void refuseToReplaceInput(const std::string& output, const Input& input, const StackInfo& stack)
{
    if (std::error_code unknown; !std::filesystem::exists(output, unknown))
        return;
    for (const auto* paths : {&input.paths, &stack.files, &stack.linkedFiles}) {
        for (const std::string& path : *paths)
            refuseToReplaceInput(output, path);
    }
}

} // namespace slicewise
