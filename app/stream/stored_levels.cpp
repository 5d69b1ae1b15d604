#include "app/stream/stored_levels.h"

#include "app/io/mapped_planes.h"
#include "app/io/selection.h"

namespace slicewise {
namespace {

std::optional<StoredLevel> openLevel(Input input, int level, const SourcePointer& source)
{
    const StackInfo& stack = source->info();
    const Axes whole = stack.wholeAxes.value();
    const Selection selection = std::exchange(input.selection, {});
    input.options.level = level;
    input.voxel.reset();
    const SourcePointer all = withNoDataAsNan(openSource(input));
    const StackInfo& info = all->info();
    if (info.isIrregular || info.isRagged || info.axes.c != whole.c || info.axes.t != whole.t
        || !(shapeOf(wholeBoxOf(stack.shape), info.shape) == stack.shape))
        return std::nullopt;

    const auto withVoxel = [&](const NewSource& planes, int depth) {
        Calibration& voxel = planes->info().calibration = stack.calibration;
        voxel.x *= double(stack.shape.width) / info.shape.width;
        voxel.y *= double(stack.shape.height) / info.shape.height;
        voxel.z *= double(whole.z) / depth;
        return planes;
    };
    const auto nearest = [source, whole, axes = info.axes](int plane) {
        const Position at = source->position(plane);
        return axes.planeAt({at.c, static_cast<int>((at.z + 0.5) * axes.z / whole.z), at.t});
    };
    StoredLevel opened{withVoxel(standIn(source, all, nearest), whole.z), {}};
    if (selection.z == IndexRange() && selection.slices == IndexRange()) {
        const NewSource copy = standIn(all, all, std::identity());
        opened.own = withVoxel(select(copy, selection, input.name()), info.axes.z);
    }
    return opened;
}

} // namespace

bool hasLargePlanes(const StackInfo& stack)
{
    constexpr double largestFrame = 6 << 20;
    return stack.isTiled && !stack.isRagged
           && double(stack.shape.width) * stack.shape.height > largestFrame;
}

double volumeBytesOf(const StackInfo& stack)
{
    return double(stack.shape.bytes()) * stack.axes.z;
}

std::vector<StoredLevel> openCoarserLevels(const Input& input, const SourcePointer& source)
{
    const StackInfo& stack = source->info();
    std::vector<StoredLevel> levels;
    if (!stack.wholeAxes || !(hasLargePlanes(stack) || volumeBytesOf(stack) > largeVolumeBytes))
        return levels;
    try {
        for (int level = input.options.level + 1; level < std::ssize(stack.levels); ++level) {
            const std::optional<StoredLevel> opened = openLevel(input, level, source);
            if (!opened)
                break;
            levels.push_back(*opened);
        }
    } catch (const Error&) { // The finer levels can still be shown.
    }
    return levels;
}

} // namespace slicewise
