#pragma once

#include "gpu/core/modes.h"
#include "gpu/core/plane.h"

namespace slicewise::cuda {

// Reads the source pixels from the left of output column x on, in the source row for output row y.
template <class Real, int Count>
__device__ __forceinline__ void loadRun(const Plane& in, Border border, int x, int y,
                                        Real (&values)[Count])
{
    const int shift = border == Border::Valid ? 1 : 0;
    const int row = min(max(y + shift, 0), in.shape.height - 1);
    visitType(in.shape.type, [&](auto pixel) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            const int wanted = x + shift + i - 1;
            const int column = min(max(wanted, 0), in.shape.width - 1);
            const bool isZero = border == Border::Zero && (column != wanted || row != y);
            const auto value = static_cast<Real>(__ldg(in.row<decltype(pixel)>(row) + column));
            values[i] = isZero ? Real(0) : value;
        }
    });
}

// Calls visitor as withRealFor() does, and with whether the gradients can have any size.
template <class Visitor>
void withRealAndRangeFor(PixelType type, Visitor visitor)
{
    if (needsDouble(type))
        visitor(0.0, std::true_type());
    else if (isInteger(type))
        visitor(0.0F, std::false_type());
    else
        visitor(0.0F, std::true_type());
}

} // namespace slicewise::cuda
