#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/rotate/rotate.h"
#include "gpu/steps/sampling/cpu/sample_rows.h"

namespace slicewise {

KernelPointer RotateOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelFrom([op = *stage.as<RotateOp>()](const Batch& in, const Batch& out) {
        cpu::samplePlanes(op, op.method, in, out);
    });
}

} // namespace slicewise
