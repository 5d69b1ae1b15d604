#pragma once

#include "app/io/stack_info.h"
#include "gpu/recipe/recipe.h"
#include "gpu/volume/volume_operations.h"

namespace slicewise {

// What a recipe's result is as a volume, and how finely the device holds it.
struct VolumeLayout {
    // The recipe must have its volumes. Throws UnfitStep.
    static VolumeLayout of(const StackInfo& stack, const Recipe& recipe);

    // With the least binning in which one channel fits so many bytes. Voxels stay as near to cubes
    // as they can.
    VolumeLayout fittedInto(std::size_t bytes) const;

    Shape voxelSlice() const;
    int voxelDepth() const { return divideUp(axes.z, bin.z); }
    std::size_t voxelBytes() const { return voxelSlice().bytes() * voxelDepth(); }
    Vector3d size() const { return {double(shape.width), double(shape.height), double(axes.z)}; }
    Vector3d extent() const { return size() * pixelSides; }
    int samples() const; // Of a pixel, without alpha. Each is shown as a channel.
    int channels() const { return axes.c * samples(); }

    Shape shape;
    Axes axes;
    Vector3d pixelSides{1, 1, 1};
    std::string unit; // Of those. If the stack states none it is "px", the result's own along x.
    Binning bin;
    bool hasSourceSides = true; // No step has mirrored or turned it.
};

} // namespace slicewise
