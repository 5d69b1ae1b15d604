#include "gpu/cuda/pointwise.h"

#include "gpu/cuda/launcher.cuh"

namespace slicewise::cuda {
namespace {

const dim3 block(128, 2);
constexpr int rowsPerThread = 4; // Several loads in flight hide the memory's latency.

template <class Body>
__device__ __forceinline__ void forEachColumnPiece(const BlockPlace& at, const Shape& shape,
                                                   int planes, Body body)
{
    forEachCell(at, shape.rowElements(), divideUp(shape.height, rowsPerThread), planes,
                [&](int x, int piece, int plane) { body(x, piece * rowsPerThread, plane); });
}

LaunchShape shapeOver(const Shape& shape, int planes)
{
    return {gridFor(block, shape.rowElements(), divideUp(shape.height, rowsPerThread), planes),
            block};
}

template <class T>
__device__ __forceinline__ void loadPiece(const Plane& plane, int x, int top,
                                          T (&values)[rowsPerThread])
{
    visitType(plane.shape.type, [&](auto pixel) {
#pragma unroll
        for (int i = 0; i < rowsPerThread; ++i) {
            const int y = min(top + i, plane.shape.height - 1);
            values[i] = static_cast<T>(plane.row<decltype(pixel)>(y)[x]);
        }
    });
}

template <class Real>
__device__ __forceinline__ void storePiece(const Plane& plane, int x, int top,
                                           const Real (&values)[rowsPerThread])
{
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i) {
        if (top + i < plane.shape.height)
            storePixel(plane, x, top + i, values[i]);
    }
}

struct Gray {
    Batch in;
    Batch out;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            visitType(in.shape().type, [&](auto pixel) {
                using T = decltype(pixel);
                const int samples = in.shape().samples;
                for (int y = top; y < min(top + rowsPerThread, out.shape().height); ++y)
                    out[plane].row<T>(y)[x] = grayOf(in[plane].row<T>(y) + x * samples, samples);
            });
        });
    }
};

// Every lane of the warp must call it. They share one atomic addition, and need none for 0.
__device__ __forceinline__ void addUpWarp(unsigned long long* total, unsigned long long own)
{
    constexpr unsigned everyLane = 0xFFFFFFFF;
    if (!__any_sync(everyLane, own > 0))
        return;
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        own += __shfl_down_sync(everyLane, own, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, own);
}

template <class Real, bool CountsLost>
struct Convert {
    Batch in;
    Batch out;
    int divisor;
    LostValues* lost;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        LostValues own;
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            Real values[rowsPerThread];
            loadPiece(in[plane], x, top, values);
            if (divisor != 1) {
                for (Real& value : values)
                    value /= static_cast<Real>(divisor);
            }
            storePiece(out[plane], x, top, values);
            if (!CountsLost)
                return;
            visitType(out.shape().type, [&](auto pixel) {
#pragma unroll
                for (int i = 0; i < rowsPerThread; ++i) {
                    if (top + i < out.shape().height)
                        own.note<decltype(pixel)>(values[i]);
                }
            });
        });
        if (CountsLost) {
            addUpWarp(&lost->clipped, own.clipped);
            addUpWarp(&lost->nans, own.nans);
        }
    }
};

struct Clear {
    Plane total;
    Reduction reduction;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, total.shape, 1, [&](int x, int top, int) {
            visitType(total.shape.type, [&](auto pixel) {
                using T = decltype(pixel);
                for (int y = top; y < min(top + rowsPerThread, total.shape.height); ++y)
                    total.row<T>(y)[x] = startOfReduction<T>(reduction);
            });
        });
    }
};

template <class Real>
struct Reduce {
    Batch in;
    Plane total;
    Reduction reduction;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, total.shape, 1, [&](int x, int top, int) {
            Real totals[rowsPerThread];
            loadPiece(total, x, top, totals);
            for (int plane = 0; plane < in.count; ++plane) {
                Real values[rowsPerThread];
                loadPiece(in[plane], x, top, values);
#pragma unroll
                for (int i = 0; i < rowsPerThread; ++i)
                    totals[i] = reducePixel(reduction, totals[i], values[i]);
            }
            storePiece(total, x, top, totals);
        });
    }
};

template <class Real>
struct SumWithCarries {
    Batch in;
    Plane sum;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, sum.shape, 1, [&](int x, int top, int) {
            Real sums[rowsPerThread];
            Real carries[rowsPerThread];
            loadPiece(sum, x, top, sums);
            loadPiece(carriesOf(sum), x, top, carries);
            for (int plane = 0; plane < in.count; ++plane) {
                Real values[rowsPerThread];
                loadPiece(in[plane], x, top, values);
#pragma unroll
                for (int i = 0; i < rowsPerThread; ++i)
                    addWithCarry(sums[i], carries[i], values[i]);
            }
            storePiece(sum, x, top, sums);
            storePiece(carriesOf(sum), x, top, carries);
        });
    }
};

} // namespace

void launchGray(const Batch& in, const Batch& out, const Launcher& launcher)
{
    launchBody(launcher, shapeOver(out.shape(), in.count), Gray{in, out}, "start the grey kernel");
}

void launchConvert(const Batch& in, const Batch& out, int divisor, LostValues* lost,
                   const Launcher& launcher)
{
    withRealFor(in.shape().type, [&](auto real) {
        const auto launch = [&](const auto& body) {
            launchBody(launcher, shapeOver(out.shape(), in.count), body,
                       "start the conversion kernel");
        };
        if (lost)
            launch(Convert<decltype(real), true>{in, out, divisor, lost});
        else
            launch(Convert<decltype(real), false>{in, out, divisor, lost});
    });
}

void launchClear(const Plane& total, Reduction reduction, const Launcher& launcher)
{
    launchBody(launcher, shapeOver(total.shape, 1), Clear{total, reduction},
               "clear the running total");
}

void launchReduce(const Batch& in, const Plane& total, Reduction reduction,
                  const Launcher& launcher)
{
    withRealFor(total.shape.type, [&](auto real) {
        launchBody(launcher, shapeOver(total.shape, 1),
                   Reduce<decltype(real)>{in, total, reduction}, "start the reduction kernel");
    });
}

void launchSumWithCarries(const Batch& in, const Plane& sum, const Launcher& launcher)
{
    withRealFor(sum.shape.type, [&](auto real) {
        launchBody(launcher, shapeOver(sum.shape, 1), SumWithCarries<decltype(real)>{in, sum},
                   "start the summing kernel");
    });
}

cudaError_t loadOneKernel()
{
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, run<Clear>);
}

} // namespace slicewise::cuda
