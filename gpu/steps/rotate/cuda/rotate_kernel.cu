#include "gpu/steps/rotate/rotate.h"
#include "gpu/steps/sampling/cuda/sample_planes.cuh"

namespace slicewise {

KernelPointer RotateOp::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const RotateOp op = *stage.as<RotateOp>();
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        cuda::samplePlanes(op, op.method, in, out, launcher);
    });
}

} // namespace slicewise
