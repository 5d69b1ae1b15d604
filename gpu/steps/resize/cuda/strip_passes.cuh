#pragma once

// How a warp works through a tile. strip.h describes the scheme.

#include "gpu/steps/resize/cuda/strip_horizontal.cuh"

namespace slicewise::cuda {

inline constexpr unsigned allLanes = 0xFFFFFFFF;

// The shuffle tells the compiler that all lanes agree, so what follows needs no registers.
__device__ __forceinline__ int warpInBlock()
{
    return __shfl_sync(allLanes, threadIdx.y, 0);
}

// A warp's share of shared memory.
template <class Real>
struct WarpMemory {
    std::byte* bands;
    const RowGroup<Real>* rows; // Of the whole tile.
};

// A row cannot be loaded until its number is known, so the tile's tables are brought close first.
template <class Real>
__device__ __forceinline__ WarpMemory<Real> enterTile(const StripJob<Real>& job, int top, int bands)
{
    extern __shared__ uint4 sharedMemory[];
    uint4* const own = sharedMemory + warpInBlock() * (job.warpBytes / int(sizeof(uint4)));
    const auto* const tables = reinterpret_cast<const uint4*>(job.tables.rowsFrom(top));
    const int words = bands * job.tables.rowTableBytes() / int(sizeof(uint4));
    constexpr int inFlight = 3;
#pragma unroll 1
    for (int first = threadIdx.x; first < words; first += inFlight * warpLanes) {
        uint4 loaded[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i)
            loaded[i] = __ldg(tables + min(first + i * warpLanes, words - 1));
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (first + i * warpLanes < words)
                own[first + i * warpLanes] = loaded[i];
        }
    }
    return {reinterpret_cast<std::byte*>(own + words), reinterpret_cast<RowGroup<Real>*>(own)};
}

struct BandSource {
    const std::byte* plane;
    int band; // Within the tile.
};

// Fills the warp's first `slots` bands of shared memory. locate(slot) gives a BandSource.
template <class Pixels, class Real, class Locate>
__device__ __forceinline__ void verticalPass(const StripJob<Real>& job, WarpMemory<Real> shared,
                                             StripSource source, int slots, Locate locate)
{
    const StripTables<Real>& tables = job.tables;
    __syncwarp();
#pragma unroll 1
    for (int item = threadIdx.x; item < slots * source.quads; item += warpLanes) {
        const int slot = item * source.inverse >> inverseBits;
        const int column = 4 * (item - slot * source.quads);
        const BandSource at = locate(slot);
        const RowGroup<Real>* group = shared.rows + at.band * tables.rowGroups;

        Block4x4<Real> sums;
        startSums(sums);
        int groupsLeft = tables.rowGroups;
#pragma unroll 1
        do {
            Quad<Real> values[rowsInFlight];
            Pixels::load(job, at.plane, source.firstColumn + column, SourceRows(group->rows),
                         values);
#pragma unroll
            for (int k = 0; k < rowsInFlight; ++k) {
                const Quad<Real> weights = group->weights[k];
#pragma unroll
                for (int i = 0; i < bandRows * 4; ++i) {
                    // Skipped, not weighed with 0, because that would spread a NaN in the source.
                    if (const Real weight = weights.values[i / 4]; !isnan(weight))
                        sums[i / 4][i % 4] =
                            fma(weight, values[k].values[i % 4], sums[i / 4][i % 4]);
                }
            }
            ++group;
        } while (--groupsLeft > 0);
        roundAll<Pixels>(job, sums);

        auto* band = reinterpret_cast<Quad<Real>*>(shared.bands + slot * job.bandBytes);
#pragma unroll
        for (int i = 0; i < 4; ++i)
            band[sharedIndexOf(column) ^ i] = {sums[0][i], sums[1][i], sums[2][i], sums[3][i]};
    }
    __syncwarp();
}

// Adds the neighbouring lanes' nearest columns to a lane's four.
template <class Real>
__device__ __forceinline__ void withNeighbours(const Real (&own)[4], Real (&row)[6])
{
    row[0] = __shfl_up_sync(allLanes, own[3], 1);
#pragma unroll
    for (int i = 0; i < 4; ++i)
        row[i + 1] = own[i];
    row[5] = __shfl_down_sync(allLanes, own[0], 1);
}

// Where a lane's results go.
struct StripPlace {
    int x;
    int count; // Of the lane's columns that are outputs: 0 or less for none, 4 or more for all.
};

template <class Real>
__device__ __forceinline__ StripPlace placeOfLane(const StripJob<Real>& job, int halo)
{
    const int lane = threadIdx.x;
    const int x = blockIdx.x * stripColumns(halo) + 4 * (lane - halo);
    const bool isHalo = lane < halo || lane >= warpLanes - halo;
    return {x, isHalo ? 0 : job.out.shape().rowElements() - x};
}

template <class Real>
__device__ __forceinline__ int topOfTile(const StripJob<Real>& job, GridOrigin origin)
{
    return ((origin.y + blockIdx.y) * warpsPerBlock + warpInBlock()) * job.tileRows;
}

// A tile takes several rounds, and each would otherwise wait for device memory in turn.
template <class Real>
__device__ __forceinline__ void prefetchTile(const StripJob<Real>& job, const std::byte* plane,
                                             StripSource source, int top)
{
    constexpr int lineBytes = 128;
    const int y = int(top * job.sourceRowsPerRow) - rowsAboveTile + threadIdx.x;
    if (threadIdx.x >= job.rowsToPrefetch || y < 0 || y >= job.in.shape().height)
        return;
    const std::byte* const row = rowOf(plane, job.in, y);
    const int end = (source.firstColumn + 4 * source.quads) * job.pixelBytes;
#pragma unroll 1
    for (int at = source.firstColumn * job.pixelBytes & -lineBytes; at < end; at += lineBytes)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(row + at));
}

// Calls use(y, values) for each band of one tile of one plane, where y is the band's first row.
template <class Pixels, int Taps, int Halo, class Real, class Use>
__device__ __forceinline__ void resizeTile(const StripJob<Real>& job, int top, unsigned plane,
                                           Use use)
{
    if (top >= job.out.shape().height)
        return;
    const StripSource source = job.tables.sources[blockIdx.x];
    const std::byte* pixels = planeStart(job.in, plane);
    prefetchTile(job, pixels, source, top);
    const HorizontalPass<Pixels, Taps> horizontal(job, blockIdx.x);
    const int bands =
        divideUp(min(job.tileRows, job.out.shape().height - top) + 2 * Halo, bandRows);
    const WarpMemory<Real> shared = enterTile(job, top, bands);
#pragma unroll 1
    for (int done = 0; done < bands; done += job.bandsAtOnce) {
        const int slots = min(job.bandsAtOnce, bands - done);
        verticalPass<Pixels>(job, shared, source, slots, [&](int slot) {
            return BandSource{pixels, done + slot};
        });
#pragma unroll 1
        for (int slot = 0; slot < slots; ++slot) {
            Block4x4<Real> values;
            horizontal(job, shared.bands + slot * job.bandBytes, values);
            use(top + (done + slot) * bandRows - Halo, values);
        }
    }
}

} // namespace slicewise::cuda
