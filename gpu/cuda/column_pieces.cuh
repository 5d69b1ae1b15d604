#pragma once

// For kernels that make each value alone. A thread takes a few rows of one column.

#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/launcher.cuh"

namespace slicewise::cuda {

inline constexpr int rowsInPiece = 4; // Several loads in flight hide the memory's latency.

template <class Body>
__device__ __forceinline__ void forEachColumnPiece(const BlockPlace& at, const Shape& shape,
                                                   int planes, Body body)
{
    forEachCell(at, shape.rowElements(), divideUp(shape.height, rowsInPiece), planes,
                [&](int x, int piece, int plane) { body(x, piece * rowsInPiece, plane); });
}

inline LaunchShape shapeOver(const Shape& shape, int planes)
{
    const dim3 block(128, 2);
    return {gridFor(block, shape.rowElements(), divideUp(shape.height, rowsInPiece), planes),
            block};
}

template <class T>
__device__ __forceinline__ void loadPiece(const Plane& plane, int x, int top,
                                          T (&values)[rowsInPiece])
{
    visitType(plane.shape.type, [&](auto pixel) {
#pragma unroll
        for (int i = 0; i < rowsInPiece; ++i) {
            const int y = min(top + i, plane.shape.height - 1);
            values[i] = static_cast<T>(plane.row<decltype(pixel)>(y)[x]);
        }
    });
}

template <class Real>
__device__ __forceinline__ void storePiece(const Plane& plane, int x, int top,
                                           const Real (&values)[rowsInPiece])
{
#pragma unroll
    for (int i = 0; i < rowsInPiece; ++i) {
        if (top + i < plane.shape.height)
            storePixel(plane, x, top + i, values[i]);
    }
}

// Stores read(y) in each row y of the piece. Bits is the unsigned integer of the pixels' size,
// which keeps every bit of a NaN.
template <class Bits, class Read>
__device__ __forceinline__ void movePiece(const Plane& out, int x, int top, Read read)
{
    Bits values[rowsInPiece];
#pragma unroll
    for (int i = 0; i < rowsInPiece; ++i)
        values[i] = read(min(top + i, out.shape.height - 1));
#pragma unroll
    for (int i = 0; i < rowsInPiece; ++i) {
        if (top + i < out.shape.height)
            out.row<Bits>(top + i)[x] = values[i];
    }
}

} // namespace slicewise::cuda
