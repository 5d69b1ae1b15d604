#pragma once

#include "gpu/fusion/device/lanes.cuh"

namespace slicewise::fusion {

template <class T>
struct ReverseColumns : PlainPart {
    SLICEWISE_DEVICE Row<T> operator()(const Row<T>& row, const Arguments& /*own*/,
                                       const Place& at) const
    {
        const int opposite = at.tile.tiling.lanesUsed - 1 - ownLane();
        Row<T> reversed;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            reversed[i] = static_cast<T>(__shfl_sync(everyLane, +row[columns - 1 - i], opposite));
        return reversed;
    }
};

} // namespace slicewise::fusion
