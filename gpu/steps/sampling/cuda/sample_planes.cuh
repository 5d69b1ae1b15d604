#pragma once

#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/launcher.cuh"
#include "gpu/steps/sampling/sampling.h"

namespace slicewise::cuda {

// A thread finds one pixel's taps, and then reads them in several planes.
template <class Sampler, class Real, int Taps>
struct SamplePlanes {
    Batch in;
    Batch out;
    Sampler sampler;
    int planesPerThread;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const int samples = in.shape().samples;
        const int groups = divideUp(in.count, planesPerThread);
        forEachCell(at, out.shape().width, out.shape().height, groups,
                    [&](int x, int y, int group) {
                        const int first = group * planesPerThread;
                        const auto spot = sampler.template spotOf<Real, Taps>(x, y, first);
                        visitType(in.shape().type, [&](auto pixel) {
                            if constexpr (std::is_same_v<RealFor<decltype(pixel)>, Real>) {
#pragma unroll 1
                                for (int sample = 0; sample < samples; ++sample)
                                    makePixels<decltype(pixel)>(spot, x * samples + sample, y,
                                                                sample, first);
                            }
                        });
                    });
    }

    template <class T>
    __device__ __forceinline__ void makePixels(const Spot<Real, Taps>& spot, int element, int y,
                                               int sample, int first) const
    {
        using Out = std::conditional_t<Sampler::keepsType, T, Real>;
        constexpr int together = Taps < 4 ? 4 : 1;
        const int end = min(first + planesPerThread, in.count);
        int plane = first;
#pragma unroll 1
        for (; together > 1 && plane + together <= end; plane += together) {
            Real values[together];
#pragma unroll
            for (int i = 0; i < together; ++i)
                values[i] = valueAt<T>(in[plane + i], spot, sample);
#pragma unroll
            for (int i = 0; i < together; ++i)
                out[plane + i].template row<Out>(y)[element] = convertPixel<Out>(values[i]);
        }
#pragma unroll 1
        for (; plane < end; ++plane)
            out[plane].template row<Out>(y)[element] =
                convertPixel<Out>(valueAt<T>(in[plane], spot, sample));
    }
};

template <class Sampler>
void samplePlanes(const Sampler& sampler, Sampling method, const Batch& in, const Batch& out,
                  const Launcher& launcher)
{
    // A warp that is a small square reads fewer rows of a turned plane than a long one would.
    const dim3 block(16, 16);
    const int planesPerThread = sampler.isSameForEveryPlane() ? 8 : 1;
    const LaunchShape shape{
        gridFor(block, out.shape().width, out.shape().height, divideUp(in.count, planesPerThread)),
        block};
    visitTaps(method, [&](auto taps) {
        withRealFor(in.shape().type, [&](auto real) {
            launchBody(launcher, shape,
                       SamplePlanes<Sampler, decltype(real), decltype(taps)::value>{
                           in, out, sampler, planesPerThread},
                       "start the interpolating kernel");
        });
    });
}

} // namespace slicewise::cuda
