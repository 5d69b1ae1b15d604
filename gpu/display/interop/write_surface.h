#pragma once

#include "gpu/display/frame.h"

#include <cuda_runtime_api.h>

#include <cstring>

namespace slicewise::cuda {

// The largest and the smallest value, as integers that an atomic maximum can gather. Zero is below
// every key, and means that nothing finite was seen.
struct RangeKeys {
    std::uint32_t high = 0;
    std::uint32_t negatedLow = 0;

    static SLICEWISE_PORTABLE std::uint32_t keyOf(float value)
    {
        std::uint32_t bits = 0;
        memcpy(&bits, &value, sizeof(bits));
        return bits & signBit ? ~bits : bits | signBit;
    }

    Range<float> range() const
    {
        if (high == 0)
            return {std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
        return {-valueOf(negatedLow), valueOf(high)};
    }

private:
    static constexpr std::uint32_t signBit = 0x80000000;

    static float valueOf(std::uint32_t key)
    {
        const std::uint32_t bits = key & signBit ? key & ~signBit : ~key;
        float value = 0;
        memcpy(&value, &bits, sizeof(value));
        return value;
    }
};

// Writes every texel, and sets keys, which are on the device.
void launchWriteSurface(const Plane& plane, const TextureLayout& layout,
                        cudaSurfaceObject_t surface, RangeKeys* keys, cudaStream_t stream);

} // namespace slicewise::cuda
