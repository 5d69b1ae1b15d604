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

    // What valueAt() gives for most pixels of a grey plane, with none of its tests. Returns the
    // first plane that it has left.
    template <class T, class Out>
    __device__ __forceinline__ int makeInnerPixels(const Spot<Real, 2>& spot, int x, int y,
                                                   int plane, int end) const
    {
        constexpr int together = 4;
        const Real weights[] = {
            spot.y.weights[0] * spot.x.weights[0], spot.y.weights[0] * spot.x.weights[1],
            spot.y.weights[1] * spot.x.weights[0], spot.y.weights[1] * spot.x.weights[1]};
        if (in.shape().samples != 1 || weights[0] == 0 || weights[1] == 0 || weights[2] == 0
            || weights[3] == 0)
            return plane;
        const auto* from =
            reinterpret_cast<const char*>(in[plane].template row<T>(spot.y.first) + spot.x.first);
        auto* to = reinterpret_cast<char*>(out[plane].template row<Out>(y) + x);
#pragma unroll 1
        for (; plane + together <= end; plane += together) {
            T pixels[together][4];
#pragma unroll
            for (int i = 0; i < together; ++i, from += in.stride) {
#pragma unroll
                for (int k = 0; k < 4; ++k)
                    pixels[i][k] =
                        __ldg(reinterpret_cast<const T*>(from + k / 2 * in.first.pitch) + k % 2);
            }
#pragma unroll
            for (int i = 0; i < together; ++i, to += out.stride) {
                Real sum = spot.start;
#pragma unroll
                for (int k = 0; k < 4; ++k)
                    sum = fma(weights[k], static_cast<Real>(pixels[i][k]), sum);
                *reinterpret_cast<Out*>(to) = convertPixel<Out>(sum);
            }
        }
        return plane;
    }

    template <class T>
    __device__ __forceinline__ void makePixels(const Spot<Real, Taps>& spot, int element, int y,
                                               int sample, int first) const
    {
        using Out = std::conditional_t<Sampler::keepsType, T, Real>;
        constexpr int together = Taps < 4 ? 4 : 1;
        const int end = min(first + planesPerThread, in.count);
        int plane = first;
        if constexpr (Taps == 2)
            plane = makeInnerPixels<T, Out>(spot, element, y, first, end);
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
