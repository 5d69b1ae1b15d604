#include "gpu/steps/crop/crop.h"

#include "gpu/cpu/cpu_kernel.h"

#include <cstring>

namespace slicewise {

KernelPointer CropOp::cpuKernel(const Stage& stage, const Preparation& /*how*/)
{
    const PixelBox box = stage.as<CropOp>()->box;
    return cpu::kernelForRows([box](const Plane& in, const Plane& out, int y) {
        std::memcpy(out.row(y), cropped(in, box).row(y), out.shape.rowBytes());
    });
}

} // namespace slicewise
