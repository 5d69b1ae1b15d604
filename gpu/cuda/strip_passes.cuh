#pragma once

// The two passes of a strip kernel. strip.h describes the scheme.

#include "gpu/cuda/check.h"
#include "gpu/cuda/sobel.cuh"
#include "gpu/cuda/strip_pixels.cuh"

namespace slicewise::cuda {

inline constexpr unsigned allLanes = 0xFFFFFFFF;

// The shuffle tells the compiler that all lanes agree, so what follows needs no registers.
__device__ __forceinline__ int warpInBlock()
{
    return __shfl_sync(allLanes, threadIdx.y, 0);
}

template <class Real>
__device__ __forceinline__ std::byte* sharedMemoryOfWarp(const StripJob<Real>& job)
{
    extern __shared__ uint4 sharedMemory[];
    return reinterpret_cast<std::byte*>(sharedMemory)
           + warpInBlock() * job.bandsAtOnce * job.bandBytes;
}

template <class Pixels, class Real>
__device__ __forceinline__ void roundAll(const StripJob<Real>& job, Block4x4<Real>& values)
{
#pragma unroll
    for (int i = 0; i < bandRows * 4; ++i)
        values[i / 4][i % 4] = Pixels::round(job, values[i / 4][i % 4]);
}

struct BandSource {
    const std::byte* plane;
    int band;
};

// Fills the warp's first `slots` bands of shared memory. locate(slot) gives a BandSource.
template <class Pixels, class Real, class Locate>
__device__ __forceinline__ void verticalPass(const StripJob<Real>& job, std::byte* shared,
                                             StripSource source, int slots, Locate locate)
{
    const StripTables<Real>& tables = job.tables;
    __syncwarp();
#pragma unroll 1
    for (int item = threadIdx.x; item < slots * source.quads; item += warpLanes) {
        const int slot = item * source.inverse >> inverseBits;
        const int column = 4 * (item - slot * source.quads);
        const BandSource at = locate(slot);
        const std::size_t entry = std::size_t(unsigned(at.band)) * unsigned(tables.rowGroups);
        const RowGroup* rows = tables.rows + entry;
        const Quad<Real>* rowWeights = tables.rowWeights + entry * rowsInFlight;

        Block4x4<Real> sums;
#pragma unroll
        for (int i = 0; i < bandRows * 4; ++i)
            sums[i / 4][i % 4] = -0.0; // The one number that adds nothing, even to -0.
#pragma unroll 1
        for (int group = 0; group < tables.rowGroups; ++group, rowWeights += rowsInFlight) {
            Quad<Real> values[rowsInFlight];
            Pixels::load(job, at.plane, source.firstColumn + column,
                         loadPack<RowGroup>(rows + group), values);
#pragma unroll
            for (int k = 0; k < rowsInFlight; ++k) {
                const auto weights = loadPack<Quad<Real>>(rowWeights + k);
#pragma unroll
                for (int i = 0; i < bandRows * 4; ++i) {
                    // Skipped, not weighed with 0, because that would spread a NaN in the source.
                    if (const Real weight = weights.values[i / 4]; !isnan(weight))
                        sums[i / 4][i % 4] =
                            fma(weight, values[k].values[i % 4], sums[i / 4][i % 4]);
                }
            }
        }
        roundAll<Pixels>(job, sums);

        auto* band = reinterpret_cast<Quad<Real>*>(shared + slot * job.bandBytes);
#pragma unroll
        for (int i = 0; i < 4; ++i)
            band[sharedIndexOf(column) + i] = {sums[0][i], sums[1][i], sums[2][i], sums[3][i]};
    }
    __syncwarp();
}

// A lane's four columns. Taps of 0 means any number, read from the tables for every band.
template <class Pixels, int Taps>
class HorizontalPass {
public:
    using Real = typename Pixels::Real;

    __device__ __forceinline__ HorizontalPass(const StripJob<Real>& job, int strip)
        : m_entry(std::size_t(strip) * job.tables.taps * warpLanes + threadIdx.x)
    {
#pragma unroll
        for (int tap = 0; tap < Taps; ++tap)
            m_taps[tap] = loadTap(job, tap);
    }

    __device__ __forceinline__ void operator()(const StripJob<Real>& job, const std::byte* band,
                                               Block4x4<Real>& sums) const
    {
#pragma unroll
        for (int i = 0; i < bandRows * 4; ++i)
            sums[i / 4][i % 4] = -0.0;
        if constexpr (Taps > 0) {
#pragma unroll
            for (int tap = 0; tap < Taps; ++tap)
                add(m_taps[tap], band, sums);
        } else {
#pragma unroll 2
            for (int tap = 0; tap < job.tables.taps; ++tap)
                add(loadTap(job, tap), band, sums);
        }
        roundAll<Pixels>(job, sums);
    }

private:
    struct Tap {
        Quad<int> offsets;
        Quad<Real> weights;
    };

    __device__ __forceinline__ Tap loadTap(const StripJob<Real>& job, int tap) const
    {
        const std::size_t entry = m_entry + tap * warpLanes;
        return {loadPack<Quad<int>>(job.tables.columnOffsets + entry),
                loadPack<Quad<Real>>(job.tables.columnWeights + entry)};
    }

    static __device__ __forceinline__ void add(const Tap& tap, const std::byte* band,
                                               Block4x4<Real>& sums)
    {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const auto column = *reinterpret_cast<const Quad<Real>*>(band + tap.offsets.values[i]);
#pragma unroll
            for (int row = 0; row < bandRows; ++row)
                sums[row][i] = fma(tap.weights.values[i], column.values[row], sums[row][i]);
        }
    }

    std::size_t m_entry;
    Tap m_taps[Taps > 0 ? Taps : 1];
};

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

// Calls use(y, values) for each band of one tile of one plane, where y is the band's first row.
template <class Pixels, int Taps, int Halo, class Real, class Use>
__device__ __forceinline__ void resizeTile(const StripJob<Real>& job, int top, unsigned plane,
                                           Use use)
{
    if (top >= job.out.shape().height)
        return;
    const HorizontalPass<Pixels, Taps> horizontal(job, blockIdx.x);
    std::byte* const shared = sharedMemoryOfWarp(job);
    const StripSource source = job.tables.sources[blockIdx.x];
    const int bands =
        divideUp(min(job.tileRows, job.out.shape().height - top) + 2 * Halo, bandRows);
    const std::byte* pixels = planeStart(job.in, plane);
#pragma unroll 1
    for (int done = 0; done < bands; done += job.bandsAtOnce) {
        const int slots = min(job.bandsAtOnce, bands - done);
        verticalPass<Pixels>(job, shared, source, slots, [&](int slot) {
            return BandSource{pixels,
                              int(unsigned(top + (done + slot) * bandRows) / bandStep(Halo))};
        });
#pragma unroll 1
        for (int slot = 0; slot < slots; ++slot) {
            Block4x4<Real> values;
            horizontal(job, shared + slot * job.bandBytes, values);
            use(top + (done + slot) * bandRows - Halo, values);
        }
    }
}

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
    if (const PixelType type = launch.in.shape().type; holdsPacks(launch.in, 4)) {
        if (!isInteger(type))
            return kernelForTaps<Real>(launch.tables.taps, kernelFor);
        if constexpr (std::is_same_v<Real, float>) {
            if (type == PixelType::UInt8)
                return kernelForTaps<std::uint8_t>(launch.tables.taps, kernelFor);
            if (type == PixelType::UInt16)
                return kernelForTaps<std::uint16_t>(launch.tables.taps, kernelFor);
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
    const int sharedBytes = warpsPerBlock * job.bandsAtOnce * job.bandBytes;
    forEachGrid(job.tables.strips, divideUp(job.out.shape().height, job.tileRows * warpsPerBlock),
                job.output == StripOutput::MagnitudeSum ? 1 : job.in.count,
                [&](dim3 grid, GridOrigin origin) {
                    kernel<<<grid, block, sharedBytes, stream>>>(job, origin);
                    checkLaunch("start the resize kernel");
                });
}

} // namespace slicewise::cuda
