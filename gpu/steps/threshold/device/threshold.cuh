#pragma once

#include "gpu/fusion/device/lanes.cuh"

namespace slicewise::fusion {

template <class T>
struct Threshold : PlainPart {
    using Arguments = RealFor<T>;

    SLICEWISE_DEVICE Row<std::uint8_t> operator()(const Row<T>& row, Arguments level,
                                                  const Place& /*at*/) const
    {
        Row<std::uint8_t> marks;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            marks[i] = Arguments(row[i]) > level ? 255 : 0;
        return marks;
    }
};

} // namespace slicewise::fusion
