#pragma once

namespace slicewise::cuda {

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

} // namespace slicewise::cuda
