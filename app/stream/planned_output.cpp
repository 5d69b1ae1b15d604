#include "app/stream/planned_output.h"

#include "app/io/plane_groups.h"
#include "app/stream/volume_order.h"
#include "gpu/lab/units.h"
#include "gpu/recipe/plan.h"

namespace slicewise {
namespace {

Calibration calibrationOf(const Geometry& geometry, const std::string& unit)
{
    return {geometry.voxelLength(0), geometry.voxelLength(1), geometry.voxelLength(2), unit,
            geometry.frameSeconds};
}

// A plan whose world is the input's own grid says where each of the result's voxels lies in that.
// A projection along Z takes the place of the first slice.
Metadata metadataOf(const StackInfo& input, const Recipe& recipe, const StackInfo& result)
{
    const Geometry placed = plan(recipe, Geometry{input.shape, input.axes}).geometry;
    Affine toInput{placed.sides, placed.toWorld({0.5, 0.5, 0.5})};
    for (double& index : toInput.origin)
        index -= 0.5;
    if (placed.voxelLength(2) == 0) {
        toInput.sides[2] = Affine().sides[2];
        toInput.origin[2] = 0;
    }
    Metadata metadata = input.metadata.mapped(toInput, input.calibration);
    // A mirrored or turned result keeps its centre, which is all that an origin can do for it.
    const Affine::Vector middle{(result.shape.width - 1) / 2.0, (result.shape.height - 1) / 2.0,
                                (result.axes.z - 1) / 2.0};
    const std::array before{input.calibration.x, input.calibration.y, input.calibration.z};
    const std::array after{result.calibration.x, result.calibration.y, result.calibration.z};
    for (int axis = 0; axis < 3; ++axis) {
        if (toInput.sides[axis][axis] != toInput.sideLength(axis) && after[axis] > 0) {
            metadata.origin[axis] = input.metadata.origin[axis]
                                    + toInput(middle)[axis] * before[axis]
                                    - middle[axis] * after[axis];
        }
    }
    // An interval says it all only if the first frame is at 0.
    const bool startsAtZero = metadata.times.empty() || metadata.times[0] == 0;
    if ((result.calibration.seconds > 0 && startsAtZero) || result.axes.t == 1)
        metadata.times.clear();
    metadata.fitTo(result.axes);
    return metadata;
}

// For planes of several sizes, since it is only the first plane's.
void forgetPlace(StackInfo& stack)
{
    stack.calibration = {};
    stack.metadata = {.channels = stack.metadata.channels};
}

} // namespace

OutputRequest planLevels(const SourcePointer& source, const Recipe& recipe)
{
    const StackInfo& in = source->info();
    const Plan planned = plan(recipe, geometryOf(in));
    StackInfo out{"", planned.output(), in.planes, planned.geometry.axes,
                  calibrationOf(planned.geometry, in.calibration.unit)};
    out.orientation = in.orientation;
    out.showsInverted = in.showsInverted && recipe.givesIntensities() && out.shape.samples == 1;
    if (!recipe.hasSteps() || !isInteger(out.shape.type))
        out.noData = in.noData;
    if (recipe.volumes) {
        out.planes =
            static_cast<int>(std::min<double>(out.axes.product(), std::numeric_limits<int>::max()));
    } else if (recipe.reduces()) {
        // The planes of an irregular stack fill no grid, so the groups tell.
        const PlaneGroups groups(source, recipe.folding());
        out.axes = groups.axes();
        out.planes = groups.count();
    }
    if (double(planned.outputBytes()) * out.planes > 1e18
        || double(out.planes) * recipe.levels() >= std::numeric_limits<int>::max())
        throw UsageError("The result would be larger than any disk. Lower the output size.");
    out.metadata = metadataOf(in, recipe, out);
    OutputRequest request{"", false, out, planned.outputBytes() * out.planes};
    if (recipe.levels() > 1)
        request.levels = planned.outputs;
    for (int i = 1; in.isRagged && i < in.planes; ++i) {
        const Plan own = plan(recipe, source->shape(i));
        requireReducible(planned, own);
        request.stack.isRagged = request.stack.isRagged || !(own.output() == out.shape);
        request.pixelBytes += own.outputBytes() - planned.outputBytes();
    }
    if (in.isRagged)
        forgetPlace(request.stack);
    return request;
}

OutputRequest withLevelsAsPlanes(OutputRequest request)
{
    if (request.levels.empty())
        return request;
    StackInfo& stack = request.stack;
    stack.planes *= static_cast<int>(request.levels.size());
    stack.axes = {1, stack.planes, 1};
    stack.isRagged = stack.isRagged || !(request.levels.back() == stack.shape);
    forgetPlace(stack);
    stack.metadata.channels.clear();
    request.levels.clear();
    return request;
}

OutputRequest planOutput(const SourcePointer& source, const Recipe& recipe)
{
    return withLevelsAsPlanes(planLevels(source, recipe));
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

} // namespace slicewise
