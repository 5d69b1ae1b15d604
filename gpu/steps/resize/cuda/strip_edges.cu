// Matches a resize followed by magnitude, or by a given threshold, with any border but zero.

#include "gpu/steps/edges/cuda/sobel.cuh"
#include "gpu/steps/resize/cuda/strip_launch.cuh"
#include "gpu/steps/resize/cuda/strip_passes.cuh"

namespace slicewise::cuda {
namespace {

template <class Pixels, int Taps, bool Thresholds, class Real = typename Pixels::Real>
__global__ void __launch_bounds__(stripThreads, sizeof(Real) == 4 ? 5 : 2)
    resizeAndFindEdges(StripJob<Real> job, GridOrigin origin)
{
    using Out = EdgePixel<Real, Thresholds>;
    const StripPlace place = placeOfLane(job, 1);
    const unsigned plane = origin.z + blockIdx.z;
    const int top = topOfTile(job, origin);
    Out* const column = reinterpret_cast<Out*>(planeStart(job.out, plane)) + place.x;
    SobelWindow<Real, 4> window;
    resizeTile<Pixels, Taps, 1>(job, top, plane, [&](int y, const Block4x4<Real>& values) {
        Quad<Out> results[bandRows];
#pragma unroll
        for (int row = 0; row < bandRows; ++row) {
            Real below[6];
            withNeighbours(values[row], below);
            Gradient<Real> gradients[4];
            window.push(below, gradients);
            results[row] = edgePixelsOf<Thresholds, Pixels::hasAnyRange>(gradients, job.limit);
        }
        // A row is finished once the one below it is known, so results lag by one.
        const int first = y - 1;
        storeRows(rowOf(column, job.out, first), job.out, results, job.out.shape().height - first,
                  place.count, job.outAligned, top - first);
    });
}

} // namespace

template <class Real>
void launchStripEdges(const StripLaunch<Real>& launch, cudaStream_t stream)
{
    launchStrips(launch, stream, [&](auto variant) {
        using Pixels = typename decltype(variant)::Pixels;
        return launch.output == StripOutput::Threshold
                   ? resizeAndFindEdges<Pixels, variant.taps, true>
                   : resizeAndFindEdges<Pixels, variant.taps, false>;
    });
}

template void launchStripEdges(const StripLaunch<float>&, cudaStream_t);
template void launchStripEdges(const StripLaunch<double>&, cudaStream_t);

} // namespace slicewise::cuda
