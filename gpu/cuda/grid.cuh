#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"
#include "gpu/cuda/grid_size.h"

namespace slicewise::cuda {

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

// A block among those that work on the same arguments: the whole grid, unless there is a table.
struct BlockPlace {
    uint3 index;
    uint3 count;
};

__device__ __forceinline__ BlockPlace ownBlock()
{
    return {blockIdx, gridDim};
}

// Calls body(column, row, plane) for this thread's share of a grid made by gridFor.
template <class Body>
__device__ __forceinline__ void forEachCell(const BlockPlace& at, int columns, int rows, int planes,
                                            Body body)
{
    const int column = at.index.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
#pragma unroll 1
    for (int plane = at.index.z; plane < planes; plane += at.count.z) {
#pragma unroll 1
        for (int row = at.index.y * blockDim.y + threadIdx.y; row < rows;
             row += at.count.y * blockDim.y)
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
