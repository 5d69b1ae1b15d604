#pragma once

#include "gpu/fusion/device/lanes.cuh"
#include "gpu/steps/gray/gray_value.h"

namespace slicewise::fusion {

template <class T, int Samples>
struct Gray : PlainPart {
    SLICEWISE_DEVICE Row<T> operator()(const Row<T, columns * Samples>& row,
                                       const Arguments& /*own*/, const Place& /*at*/) const
    {
        Row<T> gray;
#pragma unroll
        for (int i = 0; i < columns; ++i)
            gray[i] = grayOf(&row[i * Samples], Samples);
        return gray;
    }
};

} // namespace slicewise::fusion
