#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/interp2/interp2.h"
#include "gpu/steps/sampling/cpu/sample_rows.h"

namespace slicewise {

KernelPointer Interp2Op::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelFrom(
        [op = *stage.as<Interp2Op>()](const Batch& in, const Batch& out, const Extras& extras) {
            cpu::samplePlanes(op.samplerFor(in, extras), op.method, in, out);
        });
}

} // namespace slicewise
