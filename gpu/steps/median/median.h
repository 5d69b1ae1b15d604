#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/stage.h"

#include <cstdint>
#include <cstring>

namespace slicewise {

// Pixels are compared as keys: unsigned integers in the same order, with -0 below 0 and NaN on top.
template <class T>
using KeyFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
SLICEWISE_PORTABLE KeyFor<T> keyOf(T pixel)
{
    using Key = KeyFor<T>;
    constexpr Key top = Key(1) << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
        std::make_signed_t<Key> bits = 0;
        memcpy(&bits, &pixel, sizeof(bits));
        return pixel != pixel ? ~Key(0) : Key(bits) ^ (Key(bits >> (8 * sizeof(T) - 1)) | top);
    } else {
        return static_cast<Key>(pixel) + (std::is_signed_v<T> ? top : 0);
    }
}

template <class T>
SLICEWISE_PORTABLE T pixelOf(KeyFor<T> key)
{
    using Key = KeyFor<T>;
    constexpr Key top = Key(1) << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
        const Key bits = key ^ (key & top ? top : ~Key(0));
        T pixel = 0;
        memcpy(&pixel, &bits, sizeof(bits));
        return pixel;
    } else {
        return static_cast<T>(key - (std::is_signed_v<T> ? top : 0));
    }
}

struct MedianOp {
    static constexpr const char* name = "median";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;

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
