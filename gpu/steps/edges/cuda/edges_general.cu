#include "gpu/steps/edges/cuda/edges_launch.h"

#include "gpu/cuda/launcher.cuh"
#include "gpu/steps/edges/cuda/sobel.cuh"

#include <cub/block/block_reduce.cuh>

namespace slicewise::cuda {
namespace {

constexpr int rowsPerThread = 8;
constexpr int sumThreads = 256;
constexpr int mostSumBlocks = 512;

// Reads the three source pixels round output column x, in the source row for output row y.
template <class Real>
__device__ __forceinline__ void loadThree(const Plane& in, Border border, int x, int y,
                                          Real (&values)[3])
{
    const int shift = border == Border::Valid ? 1 : 0;
    const int row = min(max(y + shift, 0), in.shape.height - 1);
    visitType(in.shape.type, [&](auto pixel) {
#pragma unroll
        for (int i = 0; i < 3; ++i) {
            const int wanted = x + shift + i - 1;
            const int column = min(max(wanted, 0), in.shape.width - 1);
            const bool isZero = border == Border::Zero && (column != wanted || row != y);
            const auto value = static_cast<Real>(__ldg(in.row<decltype(pixel)>(row) + column));
            values[i] = isZero ? Real(0) : value;
        }
    });
}

// Calls use(y, gradient) for output rows top to bottom - 1 of column x.
template <class Real, class Use>
__device__ __forceinline__ void walkColumn(const Plane& in, Border border, int x, int top,
                                           int bottom, Use use)
{
    SobelWindow<Real, 1> window;
#pragma unroll 1
    for (int y = top - 1; y <= bottom; ++y) {
        Real below[3];
        loadThree(in, border, x, y, below);
        if (y > top)
            use(y - 1, sobel(window.above, window.middle, below));
        window.push(below);
    }
}

// True if the gradient at (x, y) is the largest along the direction (dx, dy). Its square comes as a
// Real if it is ordinary, and then even a neighbour's that is lost compares rightly.
template <class Real, class Square>
__device__ __noinline__ bool isRidge(Plane in, Shape out, Border border, int x, int y, int dx,
                                     int dy, Square squared)
{
    bool isLargest = true;
#pragma unroll 1
    for (int side = -1; side <= 1; side += 2) {
        const int column = x + side * dx;
        const int row = y + side * dy;
        if (column < 0 || column >= out.width || row < 0 || row >= out.height)
            continue;
        walkColumn<Real>(in, border, column, row, row + 1, [&](int, Gradient<Real> neighbour) {
            Square other = neighbour.squared();
            if constexpr (!std::is_same_v<Square, Real>)
                other = neighbour.wideSquared();
            isLargest &= side < 0 ? other <= squared : squared > other;
        });
    }
    return isLargest;
}

// HasAnyRange is as for magnitudesOf().
template <class Real, bool HasAnyRange>
struct FindEdges {
    EdgesLaunch edges;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const Shape shape = edges.out.shape();
        const int pieces = divideUp(shape.height, rowsPerThread);
        forEachCell(at, shape.width, pieces, edges.in.count, [&](int x, int piece, int plane) {
            const Plane in = edges.in[plane];
            const Plane out = edges.out[plane];
            const double limit = edges.limitOf(plane);
            const int top = piece * rowsPerThread;
            const int bottom = min(top + rowsPerThread, shape.height);
            walkColumn<Real>(in, edges.border, x, top, bottom, [&](int y, Gradient<Real> gradient) {
                if (edges.mode == EdgeMode::Magnitude) {
                    Real magnitude[1];
                    magnitudesOf<HasAnyRange, Real, 1>({gradient}, magnitude);
                    out.row<Real>(y)[x] = magnitude[0];
                    return;
                }
                const auto passes = [&](auto squared) {
                    const bool isAbove = squared > static_cast<decltype(squared)>(limit);
                    if (!isAbove || edges.mode != EdgeMode::Thin)
                        return isAbove;
                    const Real across = abs(gradient.x);
                    const Real down = abs(gradient.y);
                    return (across >= down
                            && isRidge<Real>(in, shape, edges.border, x, y, 1, 0, squared))
                           || (down >= across
                               && isRidge<Real>(in, shape, edges.border, x, y, 0, 1, squared));
                };
                const bool isEdge = !HasAnyRange || gradient.hasOrdinarySquare()
                                        ? passes(gradient.squared())
                                        : passes(gradient.wideSquared());
                out.row<std::uint8_t>(y)[x] = isEdge ? 255 : 0;
            });
        });
    }
};

// Thread 0 gets the block's total. The order of the additions is fixed.
__device__ SquareSum addAcrossBlock(SquareSum own)
{
    using Reduce = cub::BlockReduce<SquareSum, sumThreads>;
    __shared__ Reduce::TempStorage storage;
    __syncthreads();
    return Reduce(storage).Reduce(own, [](SquareSum a, SquareSum b) {
        return SquareSum{a.sum + b.sum, a.count + b.count};
    });
}

// The share of each block depends on the plane's shape alone, so every batch gives the same bits.
template <class Real, bool HasAnyRange>
struct TallySquares {
    EdgesLaunch edges;
    SquareSum* tallies;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const Shape shape = edges.out.shape();
        const int tilesAcross = divideUp(shape.width, sumThreads);
        const long tiles = long(tilesAcross) * divideUp(shape.height, rowsPerThread);
        for (int plane = at.index.y; plane < edges.in.count; plane += at.count.y) {
            SquareSum tally{};
            for (long tile = at.index.x; tile < tiles; tile += at.count.x) {
                const int x = int(tile % tilesAcross) * sumThreads + threadIdx.x;
                const int top = int(tile / tilesAcross) * rowsPerThread;
                if (x >= shape.width)
                    continue;
                int finiteCount = 0;
                walkColumn<Real>(edges.in[plane], edges.border, x, top,
                                 min(top + rowsPerThread, shape.height),
                                 [&](int, Gradient<Real> gradient) {
                                     if (!HasAnyRange || gradient.hasOrdinarySquare()) {
                                         tally.sum += gradient.squared();
                                         ++finiteCount;
                                     } else if (const double squared = gradient.wideSquared();
                                                isfinite(squared)) {
                                         tally.sum += squared;
                                         ++finiteCount;
                                     }
                                 });
                tally.count += finiteCount;
            }
            tally = addAcrossBlock(tally);
            if (threadIdx.x == 0)
                tallies[long(plane) * at.count.x + at.index.x] = tally;
        }
    }
};

// Thread 0 gets the total of the block's plane.
__device__ __forceinline__ SquareSum addUpPlane(const BlockPlace& at, const SquareSum* tallies,
                                                int talliesPerPlane)
{
    SquareSum tally{};
    for (int i = threadIdx.x; i < talliesPerPlane; i += sumThreads) {
        const SquareSum part = tallies[long(at.index.x) * talliesPerPlane + i];
        tally = {tally.sum + part.sum, tally.count + part.count};
    }
    return addAcrossBlock(tally);
}

template <class Real>
struct LimitsFromTallies {
    const SquareSum* tallies;
    int talliesPerPlane;
    double* limits;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const SquareSum total = addUpPlane(at, tallies, talliesPerPlane);
        if (threadIdx.x == 0)
            limits[at.index.x] = automaticLimit<Real>(total.sum, total.count);
    }
};

struct SumsFromTallies {
    const SquareSum* tallies;
    int talliesPerPlane;
    Batch sums;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const SquareSum total = addUpPlane(at, tallies, talliesPerPlane);
        if (threadIdx.x == 0)
            *sums[at.index.x].row<SquareSum>(0) = total;
    }
};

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

// Returns how many tallies each plane has.
int launchTallies(const EdgesLaunch& edges, SquareSum* tallies, const Launcher& launcher)
{
    const Shape& shape = edges.out.shape();
    const long tiles =
        long(divideUp(shape.width, sumThreads)) * divideUp(shape.height, rowsPerThread);
    const auto blocks = static_cast<int>(std::min<long>(tiles, mostSumBlocks));
    withRealAndRangeFor(edges.in.shape().type, [&](auto real, auto hasAnyRange) {
        launchBody(launcher, {gridFor(dim3(1), blocks, edges.in.count, 1), sumThreads},
                   TallySquares<decltype(real), hasAnyRange.value>{edges, tallies},
                   "start the automatic threshold");
    });
    return blocks;
}

} // namespace

void launchGeneralEdges(const EdgesLaunch& edges, const Launcher& launcher)
{
    const Shape& shape = edges.out.shape();
    const dim3 block(64, 4);
    const dim3 grid =
        gridFor(block, shape.width, divideUp(shape.height, rowsPerThread), edges.in.count);
    withRealAndRangeFor(edges.in.shape().type, [&](auto real, auto hasAnyRange) {
        launchBody(launcher, {grid, block}, FindEdges<decltype(real), hasAnyRange.value>{edges},
                   "start the edge kernel");
    });
}

std::size_t automaticLimitBytesPerPlane()
{
    return mostSumBlocks * sizeof(SquareSum) + sizeof(double);
}

const double* launchAutomaticLimits(const EdgesLaunch& edges, std::byte* scratch,
                                    const Launcher& launcher)
{
    const int planes = edges.in.count;
    auto* tallies = reinterpret_cast<SquareSum*>(scratch);
    const int perPlane = launchTallies(edges, tallies, launcher);
    auto* limits = reinterpret_cast<double*>(tallies + long(planes) * perPlane);
    withRealFor(edges.in.shape().type, [&](auto real) {
        launchBody(launcher, {dim3(planes), sumThreads},
                   LimitsFromTallies<decltype(real)>{tallies, perPlane, limits},
                   "finish the automatic threshold");
    });
    return limits;
}

void launchSquareSums(const EdgesLaunch& edges, const Batch& sums, std::byte* scratch,
                      const Launcher& launcher)
{
    auto* tallies = reinterpret_cast<SquareSum*>(scratch);
    const int perPlane = launchTallies(edges, tallies, launcher);
    launchBody(launcher, {dim3(edges.in.count), sumThreads},
               SumsFromTallies{tallies, perPlane, sums}, "add up the squared gradients");
}

} // namespace slicewise::cuda
