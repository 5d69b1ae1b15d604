#include "gpu/steps/gray/gray.h"

#include "gpu/cuda/column_pieces.cuh"
#include "gpu/steps/gray/gray_value.h"

namespace slicewise::cuda {
namespace {

struct Gray {
    Batch in;
    Batch out;

    __device__ __forceinline__ void operator()(const BlockPlace& at) const
    {
        forEachColumnPiece(at, out.shape(), in.count, [&](int x, int top, int plane) {
            visitType(in.shape().type, [&](auto pixel) {
                using T = decltype(pixel);
                const int samples = in.shape().samples;
                for (int y = top; y < min(top + rowsInPiece, out.shape().height); ++y)
                    out[plane].row<T>(y)[x] = grayOf(in[plane].row<T>(y) + x * samples, samples);
            });
        });
    }
};

void launchGray(const Batch& in, const Batch& out, const Launcher& launcher)
{
    launchBody(launcher, shapeOver(out.shape(), in.count), Gray{in, out}, "start the grey kernel");
}

} // namespace
} // namespace slicewise::cuda

namespace slicewise {

KernelPointer GrayOp::cudaKernel(const Stage& /*stage*/, const Preparation& /*how*/)
{
    return cuda::kernelFrom(cuda::launchGray);
}

} // namespace slicewise
