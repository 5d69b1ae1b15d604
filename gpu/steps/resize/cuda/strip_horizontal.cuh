#pragma once

// The horizontal pass of a strip kernel, for a lane's four columns. Both forms add the same taps in
// the same order.

#include "gpu/steps/resize/cuda/strip_pixels.cuh"

namespace slicewise::cuda {

template <class Real>
__device__ __forceinline__ Quad<Real> columnAt(const std::byte* band, int offset)
{
    return *reinterpret_cast<const Quad<Real>*>(band + offset);
}

template <class Real>
__device__ __forceinline__ void addTap(Real weight, const Quad<Real>& column, int i,
                                       Block4x4<Real>& sums)
{
#pragma unroll
    for (int row = 0; row < bandRows; ++row)
        sums[row][i] = fma(weight, column.values[row], sums[row][i]);
}

// So many taps in a TapWindow, with their weights in registers.
template <class Pixels, int Taps>
class HorizontalPass {
public:
    using Real = typename Pixels::Real;

    __device__ __forceinline__ HorizontalPass(const StripJob<Real>& job, int strip)
        : m_window(loadPack<TapWindow>(job.tables.windows + strip * warpLanes + threadIdx.x))
    {
#pragma unroll
        for (int tap = 0; tap < Taps; ++tap) {
            m_weights[tap] = loadPack<Quad<Real>>(job.tables.windowWeights
                                                  + (strip * Taps + tap) * warpLanes + threadIdx.x);
        }
    }

    __device__ __forceinline__ void operator()(const StripJob<Real>& job, const std::byte* band,
                                               Block4x4<Real>& sums) const
    {
        startSums(sums);
#pragma unroll
        for (int place = 0; place < Taps + 3; ++place) {
            if (place > Taps && place >= Taps + job.tables.mostShift)
                break;
            const auto column = columnAt<Real>(band, m_window.offsets[place]);
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                // A shift is from 0 to i, which settles most of these at compile time.
                const bool hasBegun = place >= i || m_window.shift(i) <= place;
                const bool hasEnded =
                    place >= Taps + i || (place >= Taps && m_window.shift(i) <= place - Taps);
                if (hasBegun && !hasEnded)
                    addTap(m_weights[place % Taps].values[i], column, i, sums);
            }
        }
        roundAll<Pixels>(job, sums);
    }

private:
    TapWindow m_window;
    Quad<Real> m_weights[Taps];
};

// Any taps, read from the tables for every band.
template <class Pixels>
class HorizontalPass<Pixels, 0> {
public:
    using Real = typename Pixels::Real;

    __device__ __forceinline__ HorizontalPass(const StripJob<Real>& job, int strip)
        : m_entry(std::size_t(strip) * job.tables.taps * warpLanes + threadIdx.x)
    {
    }

    __device__ __forceinline__ void operator()(const StripJob<Real>& job, const std::byte* band,
                                               Block4x4<Real>& sums) const
    {
        startSums(sums);
#pragma unroll 2
        for (int tap = 0; tap < job.tables.taps; ++tap) {
            const std::size_t entry = m_entry + tap * warpLanes;
            const auto offsets = loadPack<Quad<int>>(job.tables.columnOffsets + entry);
            const auto weights = loadPack<Quad<Real>>(job.tables.columnWeights + entry);
#pragma unroll
            for (int i = 0; i < 4; ++i)
                addTap(weights.values[i], columnAt<Real>(band, offsets.values[i]), i, sums);
        }
        roundAll<Pixels>(job, sums);
    }

private:
    std::size_t m_entry;
};

} // namespace slicewise::cuda
