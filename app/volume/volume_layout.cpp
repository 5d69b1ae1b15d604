#include "app/volume/volume_layout.h"

#include "app/stream/volume_order.h"
#include "gpu/analysis/levels.h"

namespace slicewise {

// A side that is not known is taken to be that of the pixels along x.
VolumeLayout VolumeLayout::of(const StackInfo& stack, const Recipe& recipe)
{
    const Calibration& voxel = stack.calibration;
    Geometry input = geometryOf(stack);
    for (int axis = 0; axis < 3; ++axis) {
        double& side = input.sides[axis][axis];
        side = voxel.x <= 0 ? 1 : side > 0 ? side : voxel.x;
    }
    const Geometry result = plan(recipe, input).geometry;
    VolumeLayout layout{.shape = result.shape,
                        .axes = result.axes,
                        .unit = {},
                        .bin = {},
                        .hasSourceSides = keepsSides(result)};
    for (int axis = 0; axis < 3; ++axis) {
        const double side = result.voxelLength(axis);
        layout.pixelSides[axis] = side > 0   ? side
                                  : axis > 0 ? layout.pixelSides.x
                                             : input.voxelLength(0);
    }
    const bool isPlaced = result.voxelLength(0) > 0;
    const bool isKnown = voxel.y > 0 && (voxel.z > 0 || result.axes.z == 1);
    const std::string unit = lengthUnitOf(stack);
    const bool hasUnit = isPlaced && isKnown && voxel.x > 0 && !unit.empty();
    layout.unit = hasUnit ? unit : "px";
    if (!hasUnit)
        layout.pixelSides = layout.pixelSides * (1 / layout.pixelSides.x);
    return layout;
}

int VolumeLayout::samples() const
{
    return colourSamplesOf(shape).count;
}

Shape VolumeLayout::voxelSlice() const
{
    return {divideUp(shape.width, bin.x), divideUp(shape.height, bin.y), 1,
            VoxelCoding(shape.type).type};
}

VolumeLayout VolumeLayout::fittedInto(std::size_t bytes) const
{
    VolumeLayout fitted = *this;
    const std::array bins{&fitted.bin.x, &fitted.bin.y, &fitted.bin.z};
    for (int axis = 0; axis < 3; ++axis)
        *bins[axis] = divideUp(static_cast<int>(size()[axis]), Voxels::longestSide);
    while (fitted.voxelBytes() > std::max(bytes, sizeof(float))) {
        const auto coarserSide = [&](int axis) {
            return *bins[axis] < size()[axis] ? (*bins[axis] + 1) * pixelSides[axis] : INFINITY;
        };
        const double finest = std::min({coarserSide(0), coarserSide(1), coarserSide(2)});
        for (int axis = 0; axis < 3; ++axis) // Axes that are alike stay so.
            *bins[axis] += coarserSide(axis) <= finest * 1.001 ? 1 + *bins[axis] / 16 : 0;
    }
    return fitted;
}

} // namespace slicewise
