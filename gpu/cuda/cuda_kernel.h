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
