#include "gpu/cuda/column_pieces.cuh"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/steps/kernel/transpose.h"

namespace slicewise::cuda {
namespace {

template <class Bits>
struct Transpose {
    Batch in;
    Batch out;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const int samples = out.shape().samples;
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            const Bits* column = in[plane].template row<Bits>(x / samples) + x % samples;
            movePiece<Bits>(out[plane], x, top, [&](int y) { return column[y * samples]; });
        });
    }
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer TransposeOp::cudaKernel(const Stage& /*stage*/, const Preparation& /*how*/)
{
    return cuda::kernelFrom([](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        visitBits(in.shape().type, [&](auto bits) {
            cuda::launchBody(launcher, cuda::shapeOver(out.shape(), in.count),
                             cuda::Transpose<decltype(bits)>{in, out},
                             "start the transposing kernel");
        });
    });
}

} // namespace slicewise
