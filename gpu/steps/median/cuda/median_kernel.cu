#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/launcher.cuh"
#include "gpu/steps/median/median.h"
#include "gpu/steps/median/network.h"

namespace slicewise::cuda {
namespace {

// A block turns a tile and its halo into keys in shared memory. Each thread then makes a column.
constexpr int tileWidth = 64;
constexpr int rowsPerThread = 8;
constexpr int threadsDown = 4;
constexpr int tileHeight = rowsPerThread * threadsDown;
constexpr int threads = tileWidth * threadsDown;

// Size is 0 for windows that are too large for a network.
template <class Key, int Size>
struct Median {
    static constexpr int halo = (Size > 0 ? Size : MedianOp::largestSize) - 1;
    static constexpr int pitch = tileWidth + halo;
    static constexpr int keyCount = pitch * (tileHeight + halo);

    Batch in;
    Batch out;
    MedianOp op;
    int firstTile; // These two count rows of tiles.
    int endTile;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        __shared__ Key keys[keyCount];
        const int samples = in.shape().samples;
        const int left = at.index.x / samples * tileWidth;
        const int sample = at.index.x % samples;
#pragma unroll 1
        for (int plane = at.index.z; plane < in.count; plane += at.count.z) {
#pragma unroll 1
            for (int tile = firstTile + at.index.y; tile < endTile; tile += at.count.y) {
                const int top = tile * tileHeight;
                withPixel([&](auto pixel) {
                    load<decltype(pixel)>(in[plane], left + op.origin(), top + op.origin(), sample,
                                          keys);
                });
                __syncthreads();
                Key medians[rowsPerThread];
                find(keys + threadIdx.y * rowsPerThread * pitch + threadIdx.x, medians);
                withPixel([&](auto pixel) {
                    store<decltype(pixel)>(out[plane], left + threadIdx.x,
                                           top + threadIdx.y * rowsPerThread, sample, medians);
                });
                __syncthreads();
            }
        }
    }

    template <class Visitor>
    __device__ __forceinline__ void withPixel(Visitor visitor) const
    {
        visitType(in.shape().type, [&](auto pixel) {
            if constexpr (std::is_same_v<KeyFor<decltype(pixel)>, Key>)
                visitor(pixel);
        });
    }

    template <class T>
    __device__ __forceinline__ void load(const Plane& plane, int left, int top, int sample,
                                         Key* keys) const
    {
        const Shape& shape = plane.shape;
        const int thread = threadIdx.y * tileWidth + threadIdx.x;
        if (left < 0 || top < 0 || left + pitch > shape.width
            || top + tileHeight + halo > shape.height) {
#pragma unroll 2
            for (int i = thread; i < keyCount; i += threads)
                keys[i] = op.keyAt<T>(plane, left + i % pitch, top + i / pitch, sample);
            return;
        }

        // All the loads go out before the first is used. The columns of the halo come last.
        constexpr int rows = tileHeight + halo;
        constexpr int ownLoads = divideUp(rows, threadsDown);
        constexpr int haloLoads = divideUp(rows * halo, threads);
        const auto pixelAt = [&](int x, int y) {
            return __ldg(plane.row<T>(top + min(y, rows - 1)) + (left + x) * shape.samples
                         + sample);
        };
        T pixels[ownLoads + haloLoads];
#pragma unroll
        for (int i = 0; i < ownLoads; ++i)
            pixels[i] = pixelAt(threadIdx.x, threadIdx.y + i * threadsDown);
#pragma unroll
        for (int i = 0, at = thread; i < haloLoads; ++i, at += threads)
            pixels[ownLoads + i] = pixelAt(tileWidth + at % halo, at / halo);
#pragma unroll
        for (int i = 0; i < ownLoads; ++i) {
            if (const int y = threadIdx.y + i * threadsDown; i < ownLoads - 1 || y < rows)
                keys[y * pitch + threadIdx.x] = keyOf(pixels[i]);
        }
#pragma unroll
        for (int i = 0, at = thread; i < haloLoads; ++i, at += threads) {
            if (at < rows * halo)
                keys[at / halo * pitch + tileWidth + at % halo] = keyOf(pixels[ownLoads + i]);
        }
    }

    __device__ __forceinline__ void find(const Key* corner, Key (&medians)[rowsPerThread]) const
    {
        if constexpr (Size > 0) {
            mediansDown<Size, rowsPerThread>(corner, pitch, medians);
        } else {
#pragma unroll
            for (int row = 0; row < rowsPerThread; ++row)
                medians[row] = bitByBit(corner + row * pitch);
        }
    }

    __device__ __forceinline__ Key bitByBit(const Key* corner) const
    {
        Key median = 0;
#pragma unroll 1
        for (Key bit = Key(1) << (8 * sizeOf(in.shape().type) - 1); bit > 0; bit /= 2) {
            int below = 0;
#pragma unroll 1
            for (int y = 0; y < op.size; ++y) {
                for (int x = 0; x < op.size; ++x)
                    below += corner[y * pitch + x] < (median | bit);
            }
            median |= below <= op.size * op.size / 2 ? bit : 0;
        }
        return median;
    }

    template <class T>
    __device__ __forceinline__ static void store(const Plane& plane, int x, int top, int sample,
                                                 const Key (&medians)[rowsPerThread])
    {
        const int rows = x < plane.shape.width ? plane.shape.height - top : 0;
#pragma unroll
        for (int i = 0; i < rowsPerThread; ++i) {
            if (i < rows)
                plane.row<T>(top + i)[x * plane.shape.samples + sample] = pixelOf<T>(medians[i]);
        }
    }
};

class MedianKernel final : public CudaKernel {
public:
    explicit MedianKernel(MedianOp op) : m_op(op) { }

    void launch(const Batch& in, const Batch& out, std::byte* /*scratch*/,
                const Launcher& launcher) override
    {
        const int tiles = divideUp(out.shape().height, tileHeight);
        launcher.budget.forEachRun(
            tiles, effortOf(in.shape(), out.shape()).times(double(in.count) / tiles),
            [&](int begin, int end) {
                if (in.shape().type == PixelType::Float64)
                    launchTiles<std::uint64_t>(in, out, begin, end, launcher);
                else
                    launchTiles<std::uint32_t>(in, out, begin, end, launcher);
            });
    }

    Effort effortOf(const Shape& in, const Shape& out) const override
    {
        const double bits = 8.0 * static_cast<double>(sizeOf(in.type));
        const bool hasNetwork = m_op.size <= (bits > 32 ? largestNetwork<std::uint64_t>
                                                        : largestNetwork<std::uint32_t>);
        const double ofEachKey = (hasNetwork ? 10 : 4 * bits) * (bits > 32 ? 3 : 1);
        return {ofEachKey * m_op.size * m_op.size * roundUp<long>(out.width, tileWidth)
                * out.samples * roundUp<long>(out.height, tileHeight)};
    }

private:
    template <class Key, int Size = largestNetwork<Key>>
    void launchTiles(const Batch& in, const Batch& out, int begin, int end,
                     const Launcher& launcher) const
    {
        if constexpr (Size > 0) {
            if (m_op.size != Size)
                return launchTiles<Key, (Size > 3 ? Size - 2 : 0)>(in, out, begin, end, launcher);
        }
        const Shape& shape = out.shape();
        const dim3 grid = gridFor(dim3(1, 1), divideUp(shape.width, tileWidth) * shape.samples,
                                  end - begin, in.count);
        launchBody(launcher, {grid, dim3(tileWidth, threadsDown)},
                   Median<Key, Size>{in, out, m_op, begin, end}, "start the median kernel");
    }

    MedianOp m_op;
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer MedianOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    return std::make_unique<cuda::MedianKernel>(*stage.as<MedianOp>());
}

} // namespace slicewise
