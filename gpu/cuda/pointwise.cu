#include "gpu/cuda/pointwise.h"

#include "gpu/cuda/check.h"
#include "gpu/cuda/grid.cuh"

namespace slicewise::cuda {
namespace {

const dim3 block(128, 2);
constexpr int rowsPerThread = 4; // Several loads in flight hide the memory's latency.

template <class Body>
__device__ __forceinline__ void forEachColumnPiece(const Shape& shape, int planes, Body body)
{
    forEachCell(shape.rowElements(), divideUp(shape.height, rowsPerThread), planes,
                [&](int x, int piece, int plane) { body(x, piece * rowsPerThread, plane); });
}

dim3 gridOver(const Shape& shape, int planes)
{
    return gridFor(block, shape.rowElements(), divideUp(shape.height, rowsPerThread), planes);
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

__global__ void gray(Batch in, Batch out)
{
    forEachColumnPiece(out.shape(), in.count, [&](int x, int top, int plane) {
        visitType(in.shape().type, [&](auto pixel) {
            using T = decltype(pixel);
            const int samples = in.shape().samples;
            for (int y = top; y < min(top + rowsPerThread, out.shape().height); ++y)
                out[plane].row<T>(y)[x] = grayOf(in[plane].row<T>(y) + x * samples, samples);
        });
    });
}

template <class Real>
__global__ void convert(Batch in, Batch out, int divisor)
{
    forEachColumnPiece(out.shape(), in.count, [&](int x, int top, int plane) {
        Real values[rowsPerThread];
        loadPiece(in[plane], x, top, values);
        if (divisor != 1) {
            for (Real& value : values)
                value /= static_cast<Real>(divisor);
        }
        storePiece(out[plane], x, top, values);
    });
}

__global__ void clear(Plane total, Reduction reduction)
{
    forEachColumnPiece(total.shape, 1, [&](int x, int top, int) {
        visitType(total.shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            for (int y = top; y < min(top + rowsPerThread, total.shape.height); ++y)
                total.row<T>(y)[x] = startOfReduction<T>(reduction);
        });
    });
}

template <class Real>
__global__ void reduce(Batch in, Plane total, Reduction reduction)
{
    forEachColumnPiece(total.shape, 1, [&](int x, int top, int) {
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

} // namespace

void launchGray(const Batch& in, const Batch& out, cudaStream_t stream)
{
    gray<<<gridOver(out.shape(), in.count), block, 0, stream>>>(in, out);
    checkLaunch("start the grey kernel");
}

void launchConvert(const Batch& in, const Batch& out, int divisor, cudaStream_t stream)
{
    const auto kernel = needsDouble(in.shape().type) ? convert<double> : convert<float>;
    kernel<<<gridOver(out.shape(), in.count), block, 0, stream>>>(in, out, divisor);
    checkLaunch("start the conversion kernel");
}

void launchClear(const Plane& total, Reduction reduction, cudaStream_t stream)
{
    clear<<<gridOver(total.shape, 1), block, 0, stream>>>(total, reduction);
    checkLaunch("clear the running total");
}

void launchReduce(const Batch& in, const Plane& total, Reduction reduction, cudaStream_t stream)
{
    const auto kernel = needsDouble(total.shape.type) ? reduce<double> : reduce<float>;
    kernel<<<gridOver(total.shape, 1), block, 0, stream>>>(in, total, reduction);
    checkLaunch("start the reduction kernel");
}

cudaError_t loadOneKernel()
{
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, clear);
}

} // namespace slicewise::cuda
