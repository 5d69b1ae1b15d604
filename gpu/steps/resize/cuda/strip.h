#pragma once

// The strip kernels resize both axes at once, vertical first, and can go on to find edges and add
// them up. Each warp works alone on a strip of 128 output columns, in bands of four rows:
//
//  1. Its lanes share out the vertical pass for the source columns under the strip, and leave the
//     result in shared memory, with the four rows of a column side by side.
//  2. Each lane does the horizontal pass for four neighbouring columns, four rows to a load.
//
// Mirroring, borders, colour and the layout of shared memory are all worked into tables on the
// host, so the kernels know nothing of them.

#include "gpu/core/portable.h"
#include "gpu/cuda/pack.h"

#include <cuda_runtime_api.h>

namespace slicewise::cuda {

inline constexpr int warpLanes = 32;
inline constexpr int bandRows = 4;
inline constexpr int sumTileBands = 2; // The sums of a tile stay in registers.
inline constexpr int warpsPerBlock = 4;
inline constexpr int stripThreads = warpLanes * warpsPerBlock;
inline constexpr int sharedBytesPerWarp = 12 << 10; // Every card gives a block 48 KB.

enum class StripOutput { Resized, Magnitude, Threshold, MagnitudeSum };

// Edges need a neighbour on every side: one lane at each end of the warp, and one row.
SLICEWISE_PORTABLE constexpr int haloOf(StripOutput output)
{
    return output == StripOutput::Resized ? 0 : 1;
}

SLICEWISE_PORTABLE constexpr int stripColumns(int halo)
{
    return 4 * (warpLanes - 2 * halo);
}

// Swaps neighbours in every other run of eight, to keep lanes two columns apart in different banks.
SLICEWISE_PORTABLE constexpr int sharedIndexOf(int column)
{
    return column ^ (column >> 3 & 1);
}

// In an enlargement a lane's four columns share most of their taps, so it loads them once: taps + 3
// source columns at most. The taps of its column i start shift(i) into this window.
struct alignas(16) TapWindow {
    int offsets[7]; // Bytes into a band.
    int shifts;     // A byte for each column.

    SLICEWISE_PORTABLE int shift(int column) const { return shifts >> 8 * column & 0xFF; }
};

// Source rows are loaded six at a time, which is all that a band of a bicubic doubling needs.
inline constexpr int rowsInFlight = 6;

using SourceRows = Pack<int, 8>; // The last two are padding.

template <class Real>
struct RowGroup {
    SourceRows rows;
    Quad<Real> weights[rowsInFlight]; // For each row of the band. NaN where it is no tap.
};

inline constexpr int inverseBits = 20;

struct alignas(16) StripSource {
    int firstColumn; // A multiple of four.
    int quads;       // The strip reads 4 * quads source columns.
    int inverse;     // n / quads is n * inverse >> inverseBits.
};

template <class Real>
struct StripTables {
    int strips = 0;
    int taps = 0;      // Horizontal.
    int bands = 0;     // In a phase.
    int rowGroups = 0; // Under a band.
    int mostQuads = 0; // Of any strip.
    int mostShift = 0; // In any window.

    const StripSource* sources = nullptr;     // [strip]
    const Quad<int>* columnOffsets = nullptr; // [strip][tap][lane]: bytes into a band.
    const Quad<Real>* columnWeights = nullptr;
    const TapWindow* windows = nullptr; // [strip][lane]. Null if the taps do not fit in windows.
    const Quad<Real>* windowWeights = nullptr; // [strip][place in the window % taps][lane]
    const RowGroup<Real>* rows = nullptr;      // [phase][band][group]

    // With a halo, a tile gives two rows fewer than its bands hold, so tiles start on any even row.
    // The second phase has the bands that start two rows later.
    SLICEWISE_PORTABLE const RowGroup<Real>* rowsFrom(unsigned top) const
    {
        return rows + std::size_t(top / 2 % 2 * bands + top / bandRows) * rowGroups;
    }

    SLICEWISE_PORTABLE int rowTableBytes() const { return rowGroups * int(sizeof(RowGroup<Real>)); }
    SLICEWISE_PORTABLE int bandBytes() const
    {
        return roundUp(4 * mostQuads, 8) * int(sizeof(Quad<Real>));
    }
};

template <class Real>
struct StripLaunch {
    StripTables<Real> tables;
    Batch in;
    Batch out;
    StripOutput output = StripOutput::Resized;
    Real limit = 0; // The squared threshold.
};

template <class Real>
void launchStripResize(const StripLaunch<Real>& launch, cudaStream_t stream);
template <class Real>
void launchStripEdges(const StripLaunch<Real>& launch, cudaStream_t stream);
template <class Real>
void launchStripSum(const StripLaunch<Real>& launch, cudaStream_t stream);

} // namespace slicewise::cuda
