#include "gpu/cuda/column_pieces.cuh"
#include "gpu/steps/threshold/threshold.h"

namespace slicewise::cuda {
namespace {

template <class Real>
struct Threshold {
    Batch in;
    Batch out;
    Real level;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            Real values[rowsInPiece];
            loadPiece(in[plane], x, top, values);
#pragma unroll
            for (int i = 0; i < rowsInPiece; ++i) {
                if (top + i < out.shape().height)
                    out[plane].template row<std::uint8_t>(top + i)[x] = values[i] > level ? 255 : 0;
            }
        });
    }
};

constexpr int countingThreads = 512;

// A camera's values are mostly low, so a block counts those in shared memory first.
__global__ void countFinely(Plane in, double* counts, FineBins bins)
{
    constexpr int lowBins = 8192;
    __shared__ unsigned own[lowBins];
    for (int bin = threadIdx.x; bin < lowBins; bin += countingThreads)
        own[bin] = 0;
    __syncthreads();

    // A thread gathers a run of equal bins, since a background fills most of some planes.
    int lastBin = 0;
    unsigned run = 0;
    const auto endRun = [&] {
        if (lastBin < lowBins)
            atomicAdd(&own[lastBin], run);
        else
            atomicAdd(&counts[lastBin], static_cast<double>(run));
        run = 0;
    };
    visitType(in.shape.type, [&](auto pixel) {
        using T = decltype(pixel);
        for (int y = blockIdx.x; y < in.shape.height; y += gridDim.x) {
            for (int x = threadIdx.x; x < in.shape.width; x += countingThreads) {
                const T value = in.row<T>(y)[x];
                if (!isfinite(static_cast<RealFor<T>>(value)))
                    continue;
                const int bin = bins.binOf(value);
                if (bin != lastBin)
                    endRun();
                lastBin = bin;
                ++run;
            }
        }
    });
    endRun();
    __syncthreads();

    for (int bin = threadIdx.x; bin < lowBins; bin += countingThreads) {
        if (own[bin] > 0)
            atomicAdd(&counts[bin], static_cast<double>(own[bin]));
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        counts[FineBins::count] = bins.low;
        counts[FineBins::count + 1] = bins.width;
    }
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer ThresholdOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const ThresholdOp op = *stage.as<ThresholdOp>();
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        cuda::withRealFor(in.shape().type, [&](auto real) {
            using Real = decltype(real);
            cuda::launchBody(launcher, cuda::shapeOver(out.shape(), in.count),
                             cuda::Threshold<Real>{in, out, op.levelAs<Real>()},
                             "start the threshold kernel");
        });
    });
}

KernelPointer FineCountOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const FineBins bins = stage.as<FineCountOp>()->bins;
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        constexpr int mostBlocks = 256;
        for (int plane = 0; plane < in.count; ++plane) {
            cuda::check(
                cudaMemsetAsync(out[plane].data, 0, out.shape().rowBytes(), launcher.stream),
                "clear a histogram");
            cuda::countFinely<<<std::min(mostBlocks, in.shape().height), cuda::countingThreads, 0,
                                launcher.stream>>>(in[plane], out[plane].row<double>(0), bins);
            cuda::checkLaunch("start the histogram kernel");
        }
    });
}

} // namespace slicewise
