#include "gpu/steps/interp2/interp2.h"
#include "gpu/steps/sampling/cuda/sample_planes.cuh"

namespace slicewise {

KernelPointer Interp2Op::cudaKernel(const Stage& stage, const Preparation& /*how*/)
{
    const Interp2Op op = *stage.as<Interp2Op>();
    return cuda::kernelFrom([=](const Batch& in, const Batch& out, const cuda::Launcher& launcher) {
        cuda::samplePlanes(op.samplerFor(in, launcher.extras), op.method, in, out, launcher);
    });
}

} // namespace slicewise
