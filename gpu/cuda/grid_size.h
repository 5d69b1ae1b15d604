#pragma once

#include "gpu/core/portable.h"

#include <vector_types.h>

#include <algorithm>

namespace slicewise::cuda {

// A grid's y and z stop here. General kernels loop over whatever lies beyond. Fast ones would pay
// for the loop in registers, so they are launched again instead.
inline constexpr int longestGridSide = 65535;

inline dim3 gridFor(dim3 block, int columns, int rows, int planes)
{
    constexpr unsigned most = longestGridSide;
    return {divideUp<unsigned>(columns, block.x), std::min(divideUp<unsigned>(rows, block.y), most),
            std::min<unsigned>(planes, most)};
}

} // namespace slicewise::cuda
