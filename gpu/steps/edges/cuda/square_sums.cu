#include "gpu/cuda/launcher.cuh"
#include "gpu/steps/edges/cuda/any_row.cuh"
#include "gpu/steps/edges/cuda/edges_launch.h"
#include "gpu/steps/edges/cuda/sobel.cuh"

#include <cub/block/block_reduce.cuh>

// The sums of squared gradients from which automatic thresholds are made.

namespace slicewise::cuda {
namespace {

constexpr int sumThreads = 512;

// A thread adds up one cell.
template <class Real, bool HasAnyRange>
struct SumCells {
    EdgesLaunch edges;
    SquareCells cells;
    SquareSum* sums;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        constexpr int columns = SquareCells::columns;
        const Shape shape = edges.out.shape();
        forEachCell(
            at, cells.across, cells.down, edges.in.count, [&](int column, int row, int plane) {
                const int x = column * columns;
                const int top = row * cells.rows;
                const int bottom = min(top + cells.rows, shape.height);
                SobelWindow<Real, columns> window;
                CellSum cell;
#pragma unroll 1
                for (int y = top - 1; y <= bottom; ++y) {
                    Real below[columns + 2];
                    loadRun(edges.in[plane], edges.border, x, y, below);
                    Gradient<Real> gradients[columns];
                    window.push(below, gradients);
#pragma unroll
                    for (int i = 0; i < columns; ++i)
                        gradients[i] = x + i < shape.width ? gradients[i] : Gradient<Real>{};
                    if (y > top)
                        cell.add<HasAnyRange>(gradients);
                }
                const int count = (bottom - top) * min(shape.width - x, int(columns));
                sums[cells.count() * plane + std::size_t(cells.across) * row + column] = {
                    cell.sum, double(count - cell.leftOut)};
            });
    }
};

// Thread 0 gets the total of the block's plane. The order of the additions is fixed.
__device__ __forceinline__ SquareSum addUpPlane(const BlockPlace& at, const SquareSum* sums,
                                                std::size_t cells)
{
    SquareSum own{};
#pragma unroll 8
    for (std::size_t i = threadIdx.x; i < cells; i += sumThreads) {
        const SquareSum cell = sums[cells * at.index.x + i];
        own = {own.sum + cell.sum, own.count + cell.count};
    }
    using Reduce = cub::BlockReduce<SquareSum, sumThreads>;
    __shared__ Reduce::TempStorage storage;
    return Reduce(storage).Reduce(own, [](SquareSum a, SquareSum b) {
        return SquareSum{a.sum + b.sum, a.count + b.count};
    });
}

template <class Real>
struct LimitsFromCells {
    const SquareSum* sums;
    std::size_t cells;
    double* limits;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const SquareSum total = addUpPlane(at, sums, cells);
        if (threadIdx.x == 0)
            limits[at.index.x] = automaticLimit<Real>(total.sum, total.count);
    }
};

struct TotalsFromCells {
    const SquareSum* sums;
    std::size_t cells;
    Batch totals;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const SquareSum total = addUpPlane(at, sums, cells);
        if (threadIdx.x == 0)
            *totals[at.index.x].row<SquareSum>(0) = total;
    }
};

} // namespace

void launchCellSums(const EdgesLaunch& edges, std::byte* scratch, const Launcher& launcher)
{
    const SquareCells cells = cellsOf(edges.out.shape());
    const dim3 block(32, 2);
    withRealAndRangeFor(edges.in.shape().type, [&](auto real, auto hasAnyRange) {
        launchBody(launcher, {gridFor(block, cells.across, cells.down, edges.in.count), block},
                   SumCells<decltype(real), hasAnyRange.value>{
                       edges, cells, reinterpret_cast<SquareSum*>(scratch)},
                   "start the automatic threshold");
    });
}

const double* launchLimits(const Shape& gradients, PixelType source, int planes, std::byte* scratch,
                           const Launcher& launcher)
{
    const SquareCells cells = cellsOf(gradients);
    double* const limits = cells.limitsIn(scratch, planes);
    withRealFor(source, [&](auto real) {
        launchBody(launcher, {dim3(planes), sumThreads},
                   LimitsFromCells<decltype(real)>{reinterpret_cast<SquareSum*>(scratch),
                                                   cells.count(), limits},
                   "finish the automatic threshold");
    });
    return limits;
}

void launchTotals(const Shape& gradients, const Batch& totals, std::byte* scratch,
                  const Launcher& launcher)
{
    launchBody(
        launcher, {dim3(totals.count), sumThreads},
        TotalsFromCells{reinterpret_cast<SquareSum*>(scratch), cellsOf(gradients).count(), totals},
        "add up the squared gradients");
}

} // namespace slicewise::cuda
