#pragma once

#include "gpu/cpu/threads.h"
#include "gpu/steps/sampling/sampling.h"

namespace slicewise::cpu {

template <class T, int Taps, class Sampler>
void sampleRow(const Sampler& sampler, const Plane& in, const Plane& out, int y, int plane)
{
    using Real = RealFor<T>;
    const int samples = in.shape.samples;
    using Out = std::conditional_t<Sampler::keepsType, T, Real>;
    for (int x = 0; x < out.shape.width; ++x) {
        const auto spot = sampler.template spotOf<Real, Taps>(x, y, plane);
        for (int sample = 0; sample < samples; ++sample)
            out.row<Out>(y)[x * samples + sample] = convertPixel<Out>(valueAt<T>(in, spot, sample));
    }
}

template <class Sampler>
void samplePlanes(const Sampler& sampler, Sampling method, const Batch& in, const Batch& out)
{
    const int height = out.shape().height;
    forEachTask(long(height) * in.count, [&](long row, int /*thread*/) {
        const auto plane = static_cast<int>(row / height);
        visitTaps(method, [&](auto taps) {
            visitType(in.shape().type, [&](auto pixel) {
                sampleRow<decltype(pixel), decltype(taps)::value>(
                    sampler, in[plane], out[plane], static_cast<int>(row % height), plane);
            });
        });
    });
}

} // namespace slicewise::cpu
