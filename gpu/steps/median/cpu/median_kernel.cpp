#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/median/median.h"
#include "gpu/steps/median/network.h"

// Highway includes this file again for each instruction set. The compiler vectorises the loops over
// x.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/steps/median/cpu/median_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slicewise::cpu::HWY_NAMESPACE {
namespace {

constexpr int tileWidth = 128;
constexpr int tileHeight = 32;
constexpr int keyPitch = tileWidth + MedianOp::largestSize + 1;

// Each makes two rows of a tile's medians.
template <int Size, class Key>
HWY_NOINLINE void byNetwork(const Key* HWY_RESTRICT keys, Key* HWY_RESTRICT medians)
{
    for (int x = 0; x < tileWidth; ++x) {
        Key pair[2];
        mediansDown<Size, 2>(keys + x, keyPitch, pair);
        medians[x] = pair[0];
        medians[tileWidth + x] = pair[1];
    }
}

template <class Key>
HWY_NOINLINE void bitByBit(const Key* HWY_RESTRICT keys, int size, int bits,
                           Key* HWY_RESTRICT medians)
{
    std::fill_n(medians, 2 * tileWidth, 0);
    for (int row = 0; row < 2; ++row, keys += keyPitch, medians += tileWidth) {
        for (Key bit = Key(1) << (bits - 1); bit > 0; bit /= 2) {
            Key below[tileWidth] = {};
            for (int i = 0; i < size * size; ++i) {
                const Key* neighbours = keys + i / size * keyPitch + i % size;
                for (int x = 0; x < tileWidth; ++x)
                    below[x] += neighbours[x] < (medians[x] | bit);
            }
            for (int x = 0; x < tileWidth; ++x)
                medians[x] |= below[x] <= Key(size * size / 2) ? bit : 0;
        }
    }
}

template <class Key>
void findTwoRows(const Key* keys, int size, int bits, Key* medians)
{
    if (size == 3)
        byNetwork<3>(keys, medians);
    else if (size == 5)
        byNetwork<5>(keys, medians);
    else if (size == largestNetwork<Key>)
        byNetwork<largestNetwork<Key>>(keys, medians);
    else
        bitByBit(keys, size, bits, medians);
}

template <class T>
void makeTileOf(const MedianOp& op, const Plane& in, const Plane& out, const PixelBox& tile,
                int sample)
{
    const int samples = in.shape.samples;
    const int left = tile.left + op.origin();
    const int columns = tile.width + op.size - 1;
    KeyFor<T> keys[(tileHeight + MedianOp::largestSize) * keyPitch];
    for (int row = 0; row < roundUp(tile.height, 2) + op.size - 1; ++row) {
        const int y = tile.top + op.origin() + row;
        KeyFor<T>* own = keys + row * keyPitch;
        if (samples == 1 && y >= 0 && y < in.shape.height && left >= 0
            && left + columns <= in.shape.width) {
            const T* pixels = in.row<T>(y) + left;
            for (int x = 0; x < columns; ++x)
                own[x] = keyOf(pixels[x]);
        } else {
            for (int x = 0; x < columns; ++x)
                own[x] = op.keyAt<T>(in, left + x, y, sample);
        }
        std::fill(own + columns, own + keyPitch, 0);
    }

    KeyFor<T> medians[2 * tileWidth];
    for (int row = 0; row < tile.height; ++row) {
        if (row % 2 == 0)
            findTwoRows(keys + row * keyPitch, op.size, 8 * sizeof(T), medians);
        T* pixels = out.row<T>(tile.top + row) + tile.left * samples + sample;
        for (int x = 0; x < tile.width; ++x)
            pixels[x * samples] = pixelOf<T>(medians[row % 2 * tileWidth + x]);
    }
}

} // namespace

void makeMedianTile(const MedianOp& op, const Plane& in, const Plane& out, const PixelBox& tile)
{
    for (int sample = 0; sample < in.shape.samples; ++sample)
        visitType(in.shape.type,
                  [&](auto pixel) { makeTileOf<decltype(pixel)>(op, in, out, tile, sample); });
}

} // namespace slicewise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicewise::cpu {
namespace {

HWY_EXPORT(makeMedianTile); // NOLINT(readability-identifier-naming): Highway makes the name.

void makeMedians(const MedianOp& op, const Batch& in, const Batch& out)
{
    using HWY_NAMESPACE::tileHeight;
    using HWY_NAMESPACE::tileWidth;
    const Shape& shape = out.shape();
    const long across = divideUp(shape.width, tileWidth);
    const long tiles = across * divideUp(shape.height, tileHeight);
    forEachTask(tiles * in.count, [&](long task, int /*thread*/) {
        const auto plane = static_cast<int>(task / tiles);
        const auto left = static_cast<int>(task % across) * tileWidth;
        const auto top = static_cast<int>(task % tiles / across) * tileHeight;
        const PixelBox tile{left, top, std::min(tileWidth, shape.width - left),
                            std::min(tileHeight, shape.height - top)};
        HWY_DYNAMIC_DISPATCH(makeMedianTile)(op, in[plane], out[plane], tile);
    });
}

} // namespace
} // namespace slicewise::cpu

namespace slicewise {

KernelPointer MedianOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelFrom([op = *stage.as<MedianOp>()](const Batch& in, const Batch& out) {
        cpu::makeMedians(op, in, out);
    });
}

} // namespace slicewise
#endif
