#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/steps/resize/cuda/strip.h"

namespace slicewise::cuda {

inline constexpr int rowsAboveTile = 2; // Source rows, as a bicubic enlargement needs.

// A launch, cut into tiles. A tile is the work of one warp.
template <class Real>
struct StripJob : StripLaunch<Real> {
    int tileRows = 0;
    int bandsAtOnce = 0; // In a warp's shared memory.
    int bandBytes = 0;
    int warpBytes = 0; // Of shared memory.
    int pixelBytes = 0;
    float sourceRowsPerRow = 0; // With the next, roughly the source rows under a tile.
    int rowsToPrefetch = 0;
    bool outAligned = false;
    Range<Real> range{}; // Of an integer type.
};

template <class Real>
StripJob<Real> schedule(const StripLaunch<Real>& launch);

} // namespace slicewise::cuda
