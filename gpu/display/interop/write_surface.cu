#include "gpu/display/interop/write_surface.h"

#include "gpu/cuda/check.h"

namespace slicewise::cuda {
namespace {

constexpr int tileSide = 32;
constexpr int warpsPerBlock = 4;

// A warp writes one square tile.
template <int Channels>
__global__ void writeSurface(Plane plane, TextureLayout layout, cudaSurfaceObject_t surface,
                             RangeKeys* keys)
{
    layout.channels = Channels;
    const int x = blockIdx.x * tileSide + threadIdx.x;
    const int top = (blockIdx.y * warpsPerBlock + threadIdx.y) * tileSide;
    const int bottom = x < layout.width ? min(top + tileSide, layout.height) : top;
    RangeKeys own;
    for (int y = top; y < bottom; ++y) {
        float texel[Channels];
        readTexel(plane, layout, x, y, texel);
        if constexpr (Channels == 1)
            surf2Dwrite(texel[0], surface, x * sizeof(texel), y);
        else
            surf2Dwrite(float4{texel[0], texel[1], texel[2], texel[3]}, surface, x * sizeof(texel),
                        y);
        for (const float value : texel) {
            if (isfinite(value)) {
                own.high = max(own.high, RangeKeys::keyOf(value));
                own.negatedLow = max(own.negatedLow, RangeKeys::keyOf(-value));
            }
        }
    }
    for (int distance = tileSide / 2; distance > 0; distance /= 2) {
        own.high = max(own.high, __shfl_xor_sync(~0U, own.high, distance));
        own.negatedLow = max(own.negatedLow, __shfl_xor_sync(~0U, own.negatedLow, distance));
    }
    if (threadIdx.x == 0) {
        atomicMax(&keys->high, own.high);
        atomicMax(&keys->negatedLow, own.negatedLow);
    }
}

} // namespace

void launchWriteSurface(const Plane& plane, const TextureLayout& layout,
                        cudaSurfaceObject_t surface, RangeKeys* keys, cudaStream_t stream)
{
    check(cudaMemsetAsync(keys, 0, sizeof(*keys), stream), "reset a picture's range");
    const dim3 block(tileSide, warpsPerBlock);
    const dim3 grid(divideUp(layout.width, tileSide),
                    divideUp(layout.height, tileSide * warpsPerBlock));
    const auto kernel = layout.channels == 1 ? writeSurface<1> : writeSurface<4>;
    kernel<<<grid, block, 0, stream>>>(plane, layout, surface, keys);
    checkLaunch("start the display kernel");
}

} // namespace slicewise::cuda
