#pragma once

#include "gpu/core/portable.h"

#include <cstddef>

namespace slicewise {

// Of the finite squared gradients, from which an automatic threshold is made.
struct SquareSum {
    double sum = 0;
    double count = 0;
};

// The GPU adds squares up in cells of four columns and a few rows, and then adds up the cells. They
// depend on the plane's shape alone, so every kernel and every batch gives the same bits.
struct SquareCells {
    static constexpr int columns = 4;
    static constexpr int lowRows = 16;

    int rows; // A power of two.
    int across;
    int down;

    SLICEWISE_PORTABLE static SquareCells of(int width, int height)
    {
        // Tall cells save memory traffic, and low ones give a small plane more threads.
        const int rows = static_cast<long long>(width) * height >= 1 << 21 ? 4 * lowRows : lowRows;
        return {rows, divideUp(width, columns), divideUp(height, rows)};
    }

    SLICEWISE_PORTABLE std::size_t count() const { return std::size_t(across) * down; }

    // Scratch memory holds the cells of all planes, and then a limit for each. It has room for low
    // cells, so that a smaller plane never needs more.
    SLICEWISE_PORTABLE std::size_t scratchBytesPerPlane() const
    {
        return (count() * (rows / lowRows) + 1) * sizeof(SquareSum);
    }

    SLICEWISE_PORTABLE double* limitsIn(void* scratch, int planes) const
    {
        return reinterpret_cast<double*>(static_cast<SquareSum*>(scratch) + count() * planes);
    }
};

// What the parts that find edges are given.
struct EdgeArguments {
    double limit;              // The squared threshold, from squaredLimit().
    const double* planeLimits; // If given, it replaces limit.
};

struct CellArguments {
    SquareSum* sums; // By plane, and then by row of cells.
    SquareCells cells;
};

} // namespace slicewise
