// Matches magnitude and threshold on aligned rows of the common types, with any border but zero.
// A thread loads a pack of neighbouring pixels at once and walks down a few rows, so that each
// pixel is read about once.

#include "gpu/steps/edges/cuda/edges_launch.h"

#include "gpu/cuda/check.h"
#include "gpu/cuda/grid.cuh"
#include "gpu/cuda/vectors.cuh"
#include "gpu/steps/edges/cuda/edges_bytes.cuh"

namespace slicewise::cuda {
namespace {

constexpr int blockThreads = 128;

template <class In, bool Thresholds>
struct Tile {
    static constexpr int columns = Thresholds && sizeof(In) == 1 ? 16 : 4;
    static constexpr int rows = sizeof(In) <= 2 ? 8 : 4;
};

template <class In, bool Thresholds, bool Valid>
__global__ void __launch_bounds__(blockThreads, 4) findEdges(EdgesLaunch edges, GridOrigin origin)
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

    const double wideLimit = Thresholds ? edges.limitOf(plane) : 0;
    const auto limit = static_cast<Real>(wideLimit);
    Pack<Out, columns> results[rows];
    if constexpr (Thresholds && std::is_same_v<In, std::uint8_t>) {
        thresholdBytes<Valid>(loaded, limit, results);
    } else {
        SobelWindow<Real, columns> window;
#pragma unroll
        for (int i = 0; i < rows + 2; ++i) {
            Real row[columns + 2];
            loaded[i].template unpack<Valid>(row);
            Gradient<Real> gradients[columns];
            window.push(row, gradients);
            if (i < 2)
                continue;
            results[i - 2] = edgePixelsOf<Thresholds, std::is_same_v<In, float>>(gradients, limit);
            if (Thresholds && std::is_same_v<In, float> && !isOrdinaryLimit<Real>(wideLimit)) {
#pragma unroll
                for (int k = 0; k < columns; ++k)
                    results[i - 2].values[k] = gradients[k].isAbove(wideLimit) ? 255 : 0;
            }
        }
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
    const dim3 block(32, blockThreads / 32);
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
