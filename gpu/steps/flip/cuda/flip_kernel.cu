#include "gpu/cuda/column_pieces.cuh"
#include "gpu/steps/flip/flip.h"

namespace slicewise::cuda {
namespace {

template <class Bits>
struct Flip {
    Batch in;
    Batch out;
    FlipOp op;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        const Shape shape = out.shape();
        forEachColumnPiece(at, shape, in.count, [&](int x, int top, int plane) {
            const int from = op.sourceElement(x, shape);
            movePiece<Bits>(out[plane], x, top, [&](int y) {
                return in[plane].template row<Bits>(op.sourceRow(y, shape))[from];
            });
        });
    }
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer FlipOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const FlipOp op = *stage.as<FlipOp>();
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        visitBits(in.shape().type, [&](auto bits) {
            cuda::launchBody(launcher, cuda::shapeOver(out.shape(), in.count),
                             cuda::Flip<decltype(bits)>{in, out, op}, "start the flip kernel");
        });
    });
}

} // namespace slicewise
