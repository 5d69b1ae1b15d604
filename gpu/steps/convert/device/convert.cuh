#pragma once

#include "gpu/fusion/device/lanes.cuh"
#include "gpu/steps/convert/device/warp_total.cuh"
#include "gpu/steps/convert/range_map.h"

namespace slicewise::fusion {

struct Unchanged {
    long long unused;

    template <class Real>
    SLICEWISE_DEVICE Real operator()(Real value) const
    {
        return value;
    }
};

template <class Change>
struct ConvertArguments {
    Change change;
    LostValues* lost;
    int delay; // The walk finishes a row so many steps after this part has.
};

// Change is Unchanged or RangeMap.
template <class To, class Change, bool CountsLost>
struct Convert : PlainPart {
    using Arguments = ConvertArguments<Change>;

    unsigned clipped = 0;
    unsigned nans = 0;

    template <class T>
    SLICEWISE_DEVICE Row<To> operator()(const Row<T>& row, const Arguments& own, const Place& at)
    {
        const Tile& tile = at.tile;
        const int lane = at.isReversed ? tile.tiling.lanesUsed - 1 - ownLane() : ownLane();
        const bool counts = CountsLost && tile.hasLane(lane) && tile.hasRow(at.step + own.delay);
        Row<To> converted;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const auto value = own.change(RealFor<T>(row[i]));
            converted[i] = rounded<To>(value);
            if (counts && at.hasColumn(i)) {
                clipped += isClipped<To>(value);
                nans += std::is_integral_v<To> && std::isnan(value);
            }
        }
        return converted;
    }

    SLICEWISE_DEVICE void finish(const Arguments& own) const
    {
        if constexpr (CountsLost) {
            cuda::addUpWarp(&own.lost->clipped, clipped);
            cuda::addUpWarp(&own.lost->nans, nans);
        }
    }
};

} // namespace slicewise::fusion
