// Matches magnitude and threshold on aligned rows of the common types, with any border but zero.
// A thread loads a pack of neighbouring pixels at once and walks down a few rows, so that each
// pixel is read about once.

#include "gpu/cuda/edges.h"

#include "gpu/cuda/check.h"
#include "gpu/cuda/grid.cuh"
#include "gpu/cuda/sobel.cuh"
#include "gpu/cuda/tune.h"
#include "gpu/cuda/vectors.cuh"

namespace slicewise::cuda {
namespace {

constexpr int blockThreads = 128;

// Unsigned pixels become the low bits of the float 2^23, which is cheaper than a conversion.
// Sobel takes differences first, so the offset cancels exactly.
constexpr unsigned twoTo23 = 0x4B000000;

template <class In, bool Thresholds>
struct Tile {
    static constexpr int columns = Thresholds && sizeof(In) == 1 ? TUNE_NARROW_COLUMNS : 4;
    static constexpr int rows = sizeof(In) <= 2 ? TUNE_NARROW_ROWS : TUNE_WIDE_ROWS;
};

// What a thread loads of one row: a pack, and the two neighbours that it lacks.
template <class In, int Columns>
struct LoadedRow {
    static constexpr int wordCount = Columns * sizeof(In) / 4;

    Pack<unsigned, wordCount> words;
    In neighbour; // Left of the pack. With a valid border, the first one right of it.
    In last;

    // Repeats the last pixel of the row in the part of the pack that lies beyond it.
    __device__ __forceinline__ void fillFrom(int column)
    {
        In copies[8 / sizeof(In)];
        for (In& copy : copies)
            copy = last;
        unsigned filling[2];
        memcpy(filling, copies, sizeof(filling));
#pragma unroll
        for (int i = 0; i < wordCount; ++i) {
            const int keptBits = 8 * (column * int(sizeof(In)) - 4 * i);
            const unsigned mask = __funnelshift_lc(0, ~0U, max(keptBits, 0));
            words.values[i] = (words.values[i] & ~mask) | (filling[i % 2] & mask);
        }
    }

    template <bool Valid>
    __device__ __forceinline__ void unpack(RealFor<In> (&row)[Columns + 2]) const
    {
        In pixels[Columns];
        memcpy(pixels, &words, sizeof(pixels));
#pragma unroll
        for (int i = 0; i < Columns; ++i) {
            RealFor<In>& value = row[Valid ? i : i + 1];
            if constexpr (std::is_unsigned_v<In>) {
                const unsigned bytes = sizeof(In) == 1 ? 0x7440 + i % 4 : 0x7410 + i % 2 * 0x22;
                value =
                    __uint_as_float(__byte_perm(words.values[i * sizeof(In) / 4], twoTo23, bytes));
            } else {
                value = pixels[i];
            }
        }
        row[Valid ? Columns : 0] = valueOf(neighbour);
        row[Columns + 1] = valueOf(last);
    }

private:
    static __device__ __forceinline__ RealFor<In> valueOf(In pixel)
    {
        if constexpr (std::is_unsigned_v<In>)
            return __uint_as_float(twoTo23 | pixel);
        else
            return pixel;
    }
};

template <class In, bool Thresholds, bool Valid>
__global__ void __launch_bounds__(blockThreads, TUNE_EDGE_BLOCKS)
    findEdges(EdgesLaunch edges, GridOrigin origin)
{
    using Real = RealFor<In>;
    using Out = EdgePixel<Real, Thresholds>;
    constexpr int columns = Tile<In, Thresholds>::columns;
    constexpr int rows = Tile<In, Thresholds>::rows;
    const Shape& in = edges.in.shape();
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * columns;
    const int top = ((origin.y + blockIdx.y) * blockDim.y + threadIdx.y) * rows;
    const unsigned plane = origin.z + blockIdx.z;
    const int columnsLeft = edges.out.shape().width - x;
    const int rowsLeft = edges.out.shape().height - top;
    if (columnsLeft <= 0 || rowsLeft <= 0)
        return;

    // Every load is under way before the first is used.
    const In* const source = reinterpret_cast<const In*>(planeStart(edges.in, plane));
    const In* const packs = source + x;
    const In* const neighbours = source + (Valid ? min(x + columns, in.width - 1) : max(x - 1, 0));
    const In* const lasts = source + min(x + columns + (Valid ? 1 : 0), in.width - 1);
    LoadedRow<In, columns> loaded[rows + 2];
#pragma unroll
    for (int i = 0; i < rows + 2; ++i) {
        const int y = min(i == 0 && !Valid ? max(top - 1, 0) : top + i - !Valid, in.height - 1);
        loaded[i] = {loadPack<decltype(loaded[i].words)>(rowOf(packs, edges.in, y)),
                     __ldg(rowOf(neighbours, edges.in, y)), __ldg(rowOf(lasts, edges.in, y))};
    }
    if (!Valid && columnsLeft < columns) {
#pragma unroll
        for (auto& row : loaded)
            row.fillFrom(columnsLeft);
    }

    const auto limit = static_cast<Real>(Thresholds ? edges.limitOf(plane) : 0);
    Pack<Out, columns> results[rows];
    SobelWindow<Real, columns> window;
#pragma unroll
    for (int i = 0; i < rows + 2; ++i) {
        Real row[columns + 2];
        loaded[i].template unpack<Valid>(row);
        Real squared[columns];
        window.push(row, squared);
        if (i >= 2)
            results[i - 2] = edgePixelsOf<Thresholds>(squared, limit);
    }
    storeRows(rowOf(reinterpret_cast<Out*>(planeStart(edges.out, plane)) + x, edges.out, top),
              edges.out, results, rowsLeft, columnsLeft, true);
}

template <class In, bool Thresholds>
bool launch(const EdgesLaunch& edges, cudaStream_t stream)
{
    using T = Tile<In, Thresholds>;
    if (!holdsPacks(edges.in, T::columns) || !holdsPacks(edges.out, T::columns)
        || !hasShortPitch(edges.in) || !hasShortPitch(edges.out))
        return false;
    const Shape& shape = edges.out.shape();
    const dim3 block(tune("EDGE_X", 32), blockThreads / tune("EDGE_X", 32));
    const auto kernel = edges.border == Border::Valid ? findEdges<In, Thresholds, true>
                                                      : findEdges<In, Thresholds, false>;
    forEachGrid(divideUp<int>(shape.width, T::columns * block.x),
                divideUp<int>(shape.height, T::rows * block.y), edges.in.count,
                [&](dim3 grid, GridOrigin origin) {
                    kernel<<<grid, block, 0, stream>>>(edges, origin);
                    checkLaunch("start the edge kernel");
                });
    return true;
}

template <class In>
bool launch(const EdgesLaunch& edges, cudaStream_t stream)
{
    return edges.mode == EdgeMode::Threshold ? launch<In, true>(edges, stream)
                                             : launch<In, false>(edges, stream);
}

} // namespace

bool launchPackedEdges(const EdgesLaunch& edges, cudaStream_t stream)
{
    if (edges.mode == EdgeMode::Thin || edges.border == Border::Zero)
        return false;
    switch (edges.in.shape().type) {
    case PixelType::UInt8:
        return launch<std::uint8_t>(edges, stream);
    case PixelType::UInt16:
        return launch<std::uint16_t>(edges, stream);
    case PixelType::Int16:
        return launch<std::int16_t>(edges, stream);
    case PixelType::Float32:
        return launch<float>(edges, stream);
    case PixelType::Float64:
        return launch<double>(edges, stream);
    default:
        return false;
    }
}

} // namespace slicewise::cuda
