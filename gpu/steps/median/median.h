#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/stage.h"
#include "gpu/steps/median/keys.h"

namespace slicewise {

struct MedianOp {
    static constexpr const char* name = "median";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    static constexpr int largestSize = 15;

    int size;
    Border border;

    // The first row or column of the input under the window of the output's first.
    SLICEWISE_PORTABLE int origin() const { return border == Border::Valid ? 0 : -(size / 2); }

    // Any place may be asked for.
    template <class T>
    SLICEWISE_PORTABLE KeyFor<T> keyAt(const Plane& plane, int x, int y, int sample) const
    {
        const Shape& shape = plane.shape;
        const int column = inside(x, shape.width);
        const int row = inside(y, shape.height);
        const T pixel = plane.row<T>(row)[column * shape.samples + sample];
        return keyOf(border == Border::Zero && (column != x || row != y) ? T(0) : pixel);
    }

private:
    SLICEWISE_PORTABLE int inside(int index, int length) const
    {
        return border == Border::Mirror ? mirrorIndex(index, length)
               : index < 0              ? 0
               : index < length         ? index
                                        : length - 1;
    }
};

} // namespace slicewise
