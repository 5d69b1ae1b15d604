#include "gpu/analysis/operations.h"

#include "gpu/analysis/quick_bins.h"
#include "gpu/cuda/check.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/grid.cuh"

namespace slicewise::cuda {
namespace {

constexpr int threads = 512;
constexpr int lanes = 32;

// Each block takes whole rows.
template <class T, class Visit>
__device__ __forceinline__ void forEachValue(const Plane& plane, SampleRange samples, Visit visit)
{
    for (int y = blockIdx.x; y < plane.shape.height; y += gridDim.x) {
        const T* row = plane.row<T>(y) + samples.first;
        for (int sample = 0; sample < samples.count; ++sample) {
            for (int x = threadIdx.x; x < plane.shape.width; x += threads)
                visit(row[x * plane.shape.samples + sample]);
        }
    }
}

// Gives what Tally::add() would, with float64 only for the squares of what is not a small integer.
template <class T>
__device__ __forceinline__ Tally tallyOwnValues(const Plane& plane, SampleRange samples)
{
    using Real = RealFor<T>;
    using Square = std::conditional_t<sizeof(T) <= 2, long long, double>;
    Real low = INFINITY;
    Real high = -INFINITY;
    unsigned count = 0;
    Square sumOfSquares = 0;
    forEachValue<T>(plane, samples, [&](T pixel) {
        const auto value = static_cast<Real>(pixel);
        if (!isfinite(value))
            return;
        low = value < low ? value : low;
        high = value > high ? value : high;
        ++count;
        sumOfSquares += static_cast<Square>(pixel) * static_cast<Square>(pixel);
    });
    return {low, high, static_cast<double>(count), static_cast<double>(sumOfSquares)};
}

__device__ void addAcrossWarp(Tally& own)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        const auto other = [&](double value) { return __shfl_xor_sync(~0U, value, distance); };
        own.add({other(own.low), other(own.high), other(own.count), other(own.sumOfSquares)});
    }
}

__global__ void tally(Plane in, Plane out, SampleRange samples)
{
    __shared__ double ofWarps[threads / lanes][sizeof(Tally) / sizeof(double)];
    Tally own = visitType(in.shape.type,
                          [&](auto pixel) { return tallyOwnValues<decltype(pixel)>(in, samples); });
    addAcrossWarp(own);
    if (threadIdx.x % lanes == 0)
        *reinterpret_cast<Tally*>(ofWarps[threadIdx.x / lanes]) = own;
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    for (int warp = 1; warp < threads / lanes; ++warp)
        own.add(*reinterpret_cast<const Tally*>(ofWarps[warp]));
    *out.row<Tally>(blockIdx.x) = own;
}

__global__ void histogram(Plane in, double* counts, SampleRange samples, QuickBins bins, int slots)
{
    __shared__ unsigned own[Bins::most + 2];
    for (int slot = threadIdx.x; slot < slots; slot += threads)
        own[slot] = 0;
    __syncthreads();
    // A thread gathers a run of equal slots, since a thresholded plane has only two.
    int lastSlot = 0;
    unsigned run = 0;
    const auto count = [&](auto pixel) {
        const auto value = static_cast<RealFor<decltype(pixel)>>(pixel);
        if (!isfinite(value))
            return;
        const int slot = bins.slotOf(value);
        if (slot != lastSlot) {
            atomicAdd(&own[lastSlot], run);
            lastSlot = slot;
            run = 0;
        }
        ++run;
    };
    visitType(in.shape.type,
              [&](auto pixel) { forEachValue<decltype(pixel)>(in, samples, count); });
    atomicAdd(&own[lastSlot], run);
    __syncthreads();
    for (int slot = threadIdx.x; slot < slots; slot += threads) {
        if (own[slot] > 0)
            atomicAdd(&counts[slot], static_cast<double>(own[slot]));
    }
}

__global__ void difference(Plane in, Plane other, Plane out)
{
    forEachCell(ownBlock(), out.shape.rowElements(), out.shape.height, 1, [&](int x, int y, int) {
        if (out.shape.type == PixelType::Float64)
            out.row<double>(y)[x] = loadPixel<double>(in, x, y) - loadPixel<double>(other, x, y);
        else
            out.row<float>(y)[x] = loadPixel<float>(in, x, y) - loadPixel<float>(other, x, y);
    });
}

__global__ void interleave(Plane in, Plane out, int sample)
{
    forEachCell(ownBlock(), in.shape.width, in.shape.height, 1, [&](int x, int y, int) {
        visitType(in.shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            out.row<T>(y)[x * out.shape.samples + sample] = in.row<T>(y)[x];
        });
    });
}

__global__ void line(Plane in, Plane out, LinePoints points)
{
    forEachCell(ownBlock(), out.shape.rowElements(), 1, 1, [&](int x, int, int) {
        out.row<double>(0)[x] = points.valueAt(in, x / in.shape.samples, x % in.shape.samples);
    });
}

const dim3 block(128, 2);

void analyse(const TallyOp& op, const Plane& in, const Plane& out, cudaStream_t stream)
{
    tally<<<out.shape.height, threads, 0, stream>>>(in, out, op.samples);
    checkLaunch("start the kernel that finds a plane's range");
}

void analyse(const HistogramOp& op, const Plane& in, const Plane& out, cudaStream_t stream)
{
    constexpr int blocks = 512;
    check(cudaMemsetAsync(out.data, 0, out.shape.rowBytes(), stream), "clear a histogram");
    histogram<<<std::min(blocks, in.shape.height), threads, 0, stream>>>(
        in, out.row<double>(0), op.samples, QuickBins(op.bins, in.shape.type), op.bins.count + 2);
    checkLaunch("start the histogram kernel");
}

void analyse(const DifferenceOp& op, const Plane& in, const Plane& out, cudaStream_t stream)
{
    difference<<<gridFor(block, out.shape.rowElements(), out.shape.height, 1), block, 0, stream>>>(
        in, op.other, out);
    checkLaunch("start the difference kernel");
}

void analyse(const InterleaveOp& op, const Plane& in, const Plane& out, cudaStream_t stream)
{
    interleave<<<gridFor(block, in.shape.width, in.shape.height, 1), block, 0, stream>>>(in, out,
                                                                                         op.sample);
    checkLaunch("start the kernel that joins channels");
}

void analyse(const LineOp& op, const Plane& in, const Plane& out, cudaStream_t stream)
{
    line<<<gridFor(block, out.shape.rowElements(), 1, 1), block, 0, stream>>>(in, out, op.points);
    checkLaunch("start the line kernel");
}

template <class Op>
KernelPointer analysisKernel(const Stage& stage)
{
    const Op op = *stage.as<Op>();
    return kernelFrom([op](const Batch& in, const Batch& out, const Launcher& launcher) {
        for (int plane = 0; plane < in.count; ++plane)
            analyse(op, in[plane], out[plane], launcher.stream);
    });
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer TallyOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cuda::analysisKernel<TallyOp>(stage);
}

KernelPointer HistogramOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cuda::analysisKernel<HistogramOp>(stage);
}

KernelPointer DifferenceOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cuda::analysisKernel<DifferenceOp>(stage);
}

KernelPointer InterleaveOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cuda::analysisKernel<InterleaveOp>(stage);
}

KernelPointer LineOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cuda::analysisKernel<LineOp>(stage);
}

} // namespace slicewise
