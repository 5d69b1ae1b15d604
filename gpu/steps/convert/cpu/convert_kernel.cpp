#include "gpu/steps/convert/convert.h"

#include "gpu/cpu/cpu_kernel.h"
#include "gpu/cpu/row_ops.h"
#include "gpu/steps/fused/fused.h"

#include <algorithm>

namespace slicewise {

KernelPointer ConvertOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    return RowChainOp::cpuKernel(stage, how);
}

KernelPointer RangeMapOp::cpuKernel(const Stage& stage, const Preparation& how)
{
    const RangeMap map = stage.as<RangeMapOp>()->map;
    return cpu::kernelForRows([map, lost = how.lost](const Plane& in, const Plane& out, int y) {
        const cpu::RowOps<double>& ops = cpu::rowOps<double>();
        constexpr int piece = 1024;
        std::array<double, piece> values;
        LostValues own;
        for (int x = 0; x < in.shape.rowElements(); x += piece) {
            const int count = std::min(piece, in.shape.rowElements() - x);
            ops.load(in.row(y) + x * sizeOf(in.shape.type), in.shape.type, count, values.data());
            std::transform(values.begin(), values.begin() + count, values.begin(), map);
            if (lost)
                ops.noteLost(values.data(), count, out.shape.type, own);
            ops.store(values.data(), count, out.shape.type,
                      out.row(y) + x * sizeOf(out.shape.type));
        }
        if (lost)
            cpu::addLost(*lost, own);
    });
}

} // namespace slicewise
