#pragma once

#include "gpu/core/device.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

class ModuleCache;

class CudaKernel : public Kernel {
public:
    // Only one that was prepared as general can have its launches deferred.
    virtual void launch(const Batch& in, const Batch& out, std::byte* scratch,
                        const Launcher& launcher) = 0;

    // What one plane takes. This default suits a kernel that looks at a few neighbours.
    virtual Effort effortOf(const Shape& in, const Shape& out) const
    {
        return {30.0 * static_cast<double>(in.elements() + out.elements()),
                needsDouble(in.type) || needsDouble(out.type)};
    }

    // As launch(), with no more planes at a time than the launcher's budget allows.
    void launchInParts(const Batch& in, const Batch& out, std::byte* scratch,
                       const Launcher& launcher)
    {
        if (in.count <= 1)
            return launch(in, out, scratch, launcher);
        launcher.budget.forEachPart(
            in, out, effortOf(in.shape(), out.shape()),
            [&](const Batch& from, const Batch& to) { launch(from, to, scratch, launcher); });
    }
};

// Each of these returns null unless it matches the stages exactly.
using KernelFactory = std::unique_ptr<CudaKernel> (*)(Stages stages, const Preparation& how);

// Grey, conversion and reduction, and the analysis steps too.
std::unique_ptr<CudaKernel> preparePointwise(Stages stages, const Preparation& how);
std::unique_ptr<CudaKernel> prepareEdges(Stages stages, const Preparation& how);
std::unique_ptr<CudaKernel> prepareResize(Stages stages, const Preparation& how);
std::unique_ptr<CudaKernel> prepareSmoothing(Stages stages, const Preparation& how);

std::unique_ptr<CudaKernel> prepareStencil(const Stage& stage, Kernels kernels,
                                           ModuleCache& modules);
std::unique_ptr<CudaKernel> prepareTable(std::span<const Task> tasks, TableStore& tables);

} // namespace slicewise::cuda
