#include "gpu/cpu/cpu_kernel.h"
#include "gpu/steps/flip/flip.h"

#include <algorithm>
#include <cstring>

namespace slicewise {

KernelPointer FlipOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    return cpu::kernelForRows([op = *stage.as<FlipOp>()](const Plane& in, const Plane& out, int y) {
        const Shape& shape = in.shape;
        if (!op.reversesColumns) {
            std::memcpy(out.row(y), in.row(op.sourceRow(y, shape)), shape.rowBytes());
            return;
        }
        visitType(shape.type, [&](auto pixel) {
            using T = decltype(pixel);
            T* row = out.row<T>(y);
            std::reverse_copy(in.row<T>(y), in.row<T>(y) + shape.rowElements(), row);
            for (int x = 0; shape.samples > 1 && x < shape.rowElements(); x += shape.samples)
                std::reverse(row + x, row + x + shape.samples);
        });
    });
}

} // namespace slicewise
