#include "gpu/steps/reduce/reduce.h"

#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/fused/fused.h"

#include <algorithm>

namespace slicewise {

KernelPointer ClearOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelFrom([op = *stage.as<ClearOp>()](const Batch& /*in*/, const Batch& out) {
        visitType(out.shape().type, [&](auto pixel) {
            using T = decltype(pixel);
            for (int y = 0; y < out.shape().height; ++y) {
                std::fill_n(out.first.row<T>(y), out.shape().rowElements(),
                            startOfReduction<T>(op.reduction));
            }
        });
    });
}

KernelPointer ReduceOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    return RowChainOp::cpuKernel(stage, how);
}

} // namespace slicewise
