#pragma once

// Chooses and starts the variant of a strip kernel that suits a launch.

#include "gpu/cuda/check.h"
#include "gpu/steps/resize/cuda/strip_pixels.cuh"

namespace slicewise::cuda {

// Stands for the template arguments of a kernel.
template <class P, int T>
struct Variant {
    using Pixels = P;
    static constexpr int taps = T;
};

template <class T, class KernelFor>
auto kernelForTaps(int taps, KernelFor kernelFor)
{
    if constexpr (std::is_same_v<T, float>) {
        if (taps == 2)
            return kernelFor(Variant<PixelsOf<T>, 2>());
    }
    return taps == 4 ? kernelFor(Variant<PixelsOf<T>, 4>()) : kernelFor(Variant<PixelsOf<T>, 0>());
}

template <class Real, class KernelFor>
auto chooseKernel(const StripLaunch<Real>& launch, KernelFor kernelFor)
{
    const int taps = launch.tables.windows ? launch.tables.taps : 0;
    if (const PixelType type = launch.in.shape().type; holdsPacks(launch.in, 4)) {
        if (!isInteger(type))
            return kernelForTaps<Real>(taps, kernelFor);
        if constexpr (std::is_same_v<Real, float>) {
            if (type == PixelType::UInt8)
                return kernelForTaps<std::uint8_t>(taps, kernelFor);
            if (type == PixelType::UInt16)
                return kernelForTaps<std::uint16_t>(taps, kernelFor);
        }
    }
    return kernelFor(Variant<AnyPixels<Real>, 0>());
}

// kernelFor takes a Variant.
template <class Real, class KernelFor>
void launchStrips(const StripLaunch<Real>& launch, cudaStream_t stream, KernelFor kernelFor)
{
    const auto kernel = chooseKernel(launch, kernelFor);
    const StripJob<Real> job = schedule(launch);
    const dim3 block(warpLanes, warpsPerBlock);
    const int sharedBytes = warpsPerBlock * job.warpBytes;
    forEachGrid(job.tables.strips, divideUp(job.out.shape().height, job.tileRows * warpsPerBlock),
                job.output == StripOutput::MagnitudeSum ? 1 : job.in.count,
                [&](dim3 grid, GridOrigin origin) {
                    kernel<<<grid, block, sharedBytes, stream>>>(job, origin);
                    checkLaunch("start the resize kernel");
                });
}

} // namespace slicewise::cuda
