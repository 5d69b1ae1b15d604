#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/threshold/threshold.h"

namespace slicewise {

KernelPointer ThresholdOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelForRows([op = *stage.as<ThresholdOp>()](const Plane& in, const Plane& out,
                                                              int y) {
        visitType(in.shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            std::transform(in.row<T>(y), in.row<T>(y) + in.shape.width, out.row<std::uint8_t>(y),
                           [level = op.levelAs<RealFor<T>>()](RealFor<T> value) {
                               return value > level ? 255 : 0;
                           });
        });
    });
}

KernelPointer FineCountOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelFrom([op = *stage.as<FineCountOp>()](const Batch& in, const Batch& out) {
        cpu::forEachTask(in.count, [&](int plane, int /*thread*/) {
            std::fill_n(out[plane].row<double>(0), FineBins::count, 0);
            op.addOnHost(in[plane], out[plane].row<double>(0));
        });
    });
}

} // namespace slicewise
