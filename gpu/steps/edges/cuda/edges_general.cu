#include "gpu/steps/edges/cuda/edges_launch.h"

#include "gpu/cuda/launcher.cuh"
#include "gpu/steps/edges/cuda/any_row.cuh"
#include "gpu/steps/edges/cuda/sobel.cuh"

namespace slicewise::cuda {
namespace {

constexpr int rowsPerThread = 8;

// Calls use(y, gradient) for output rows top to bottom - 1 of column x.
template <class Real, class Use>
__device__ __forceinline__ void walkColumn(const Plane& in, Border border, int x, int top,
                                           int bottom, Use use)
{
    SobelWindow<Real, 1> window;
#pragma unroll 1
    for (int y = top - 1; y <= bottom; ++y) {
        Real below[3];
        loadRun(in, border, x, y, below);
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

} // namespace slicewise::cuda
