// Matches a resize alone.

#include "gpu/steps/resize/cuda/strip_launch.cuh"
#include "gpu/steps/resize/cuda/strip_passes.cuh"

namespace slicewise::cuda {
namespace {

template <class Pixels, int Taps, class Real = typename Pixels::Real>
__global__ void __launch_bounds__(stripThreads, sizeof(Real) == 4 ? 5 : 2)
    resizeStrips(StripJob<Real> job, GridOrigin origin)
{
    const StripPlace place = placeOfLane(job, 0);
    const unsigned plane = origin.z + blockIdx.z;
    resizeTile<Pixels, Taps, 0>(job, topOfTile(job, origin), plane,
                                [&](int y, const Block4x4<Real>& values) {
                                    Pixels::store(job, plane, place.x, y, place.count, values);
                                });
}

} // namespace

template <class Real>
void launchStripResize(const StripLaunch<Real>& launch, cudaStream_t stream)
{
    launchStrips(launch, stream, [](auto variant) {
        return &resizeStrips<typename decltype(variant)::Pixels, variant.taps>;
    });
}

template void launchStripResize(const StripLaunch<float>&, cudaStream_t);
template void launchStripResize(const StripLaunch<double>&, cudaStream_t);

} // namespace slicewise::cuda
