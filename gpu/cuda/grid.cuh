#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"

#include <algorithm>

namespace slicewise::cuda {

// A grid's y and z stop here. General kernels loop over whatever lies beyond. Fast ones would pay
// for the loop in registers, so they are launched again instead.
inline constexpr int longestGridSide = 65535;

struct GridOrigin {
    unsigned y;
    unsigned z;
};

// Calls launch(grid, origin) until so many blocks are covered.
template <class Launch>
void forEachGrid(int across, int down, int planes, Launch launch)
{
    for (long z = 0; z < planes; z += longestGridSide) {
        for (int y = 0; y < down; y += longestGridSide) {
            launch(dim3(across, std::min(down - y, longestGridSide),
                        std::min<long>(planes - z, longestGridSide)),
                   GridOrigin{unsigned(y), unsigned(z)});
        }
    }
}

inline dim3 gridFor(dim3 block, int columns, int rows, int planes)
{
    constexpr unsigned most = longestGridSide;
    return {divideUp<unsigned>(columns, block.x), std::min(divideUp<unsigned>(rows, block.y), most),
            std::min<unsigned>(planes, most)};
}

// Calls body(column, row, plane) for this thread's share of a grid made by gridFor.
template <class Body>
__device__ __forceinline__ void forEachCell(int columns, int rows, int planes, Body body)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
#pragma unroll 1
    for (int plane = blockIdx.z; plane < planes; plane += gridDim.z) {
#pragma unroll 1
        for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < rows;
             row += gridDim.y * blockDim.y)
            body(column, row, plane);
    }
}

template <class Real>
__device__ __forceinline__ Real loadPixel(const Plane& plane, int x, int y)
{
    return visitType(plane.shape.type, [&](auto pixel) {
        return static_cast<Real>(__ldg(plane.row<decltype(pixel)>(y) + x));
    });
}

template <class Real>
__device__ __forceinline__ void storePixel(const Plane& plane, int x, int y, Real value)
{
    visitType(plane.shape.type, [&](auto pixel) {
        using T = decltype(pixel);
        plane.row<T>(y)[x] = convertPixel<T>(value);
    });
}

} // namespace slicewise::cuda
