#pragma once

#include "gpu/fusion/device/neighbours.cuh"
#include "gpu/fusion/device/rows_in_memory.cuh"

namespace slicewise::fusion {

template <class Real, int Arrays, int Parameters>
struct StencilArguments {
    Planes arrays[Arrays];
    int firstSlice;
    int sliceStep;
    Real parameters[Parameters];
};

// A pixel of another array, which is read where it lies.
template <class Real, class T, Border Rule>
SLICEWISE_DEVICE Real arrayPixel(const Planes& planes, const Place& at, int x, int y)
{
    const int column = indexInside<Rule>(x, at.width);
    const int row = indexInside<Rule>(y, at.height);
    const Real pixel = __ldg(rowOf<const T>(planes, at.tile.plane, row) + column);
    return Rule == Border::Zero && (column != x || row != y) ? Real(0) : pixel;
}

// Expression is generated from the stencil's tree. Its pixel(dy, dx) counts from the window's top
// left corner, and so do the x and y that it is given.
template <class Expression, int Above, int Below, int Left, int Right, Border Rule>
struct StencilPart : PlainPart {
    using Arguments = typename Expression::Arguments;
    using Real = typename Expression::Result;

    History<Row<Real, Left + columns + Right>, Above, Below, Rule> history;

    template <class T>
    SLICEWISE_DEVICE Row<Real> operator()(const Row<T>& pixels, const Arguments& own,
                                          const Place& at)
    {
        Row<Real> row = realsOf(pixels);
        if constexpr (Left + Right > 0 || (Rule == Border::Zero && Above + Below > 0))
            mendColumns<Rule>(row, at);
        history.push(widened<Left, Right>(row), at);
        Row<Real> results;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const auto pixel = [&](int dy, int dx) { return history.rows[dy][i + dx]; };
            results[i] = Expression::of(pixel, own, at, at.x + i - Left, at.y - Above - Below);
        }
        return results;
    }
};

} // namespace slicewise::fusion
