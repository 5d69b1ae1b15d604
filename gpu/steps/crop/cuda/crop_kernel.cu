#include "gpu/steps/crop/crop.h"

#include "gpu/cuda/column_pieces.cuh"

namespace slicewise::cuda {
namespace {

template <class Bits>
struct CopyBox {
    Batch box;
    Batch out;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, out.shape(), box.count, [&](int x, int top, int plane) {
            movePiece<Bits>(out[plane], x, top,
                            [&](int y) { return box[plane].template row<Bits>(y)[x]; });
        });
    }
};

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer CropOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const PixelBox box = stage.as<CropOp>()->box;
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        visitBits(in.shape().type, [&](auto bits) {
            const Batch boxes{cropped(in.first, box), in.count, in.stride};
            cuda::launchBody(launcher, cuda::shapeOver(out.shape(), in.count),
                             cuda::CopyBox<decltype(bits)>{boxes, out}, "start the crop kernel");
        });
    });
}

} // namespace slicewise
