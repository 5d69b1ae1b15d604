#pragma once

#include "gpu/core/device.h"

#include <cuda_runtime_api.h>

namespace slicewise::cuda {

class CudaKernel : public Kernel {
public:
    virtual void launch(const Batch& in, const Batch& out, std::byte* scratch,
                        cudaStream_t stream) = 0;
};

// Each of these returns null unless it matches the stages exactly.
using KernelFactory = std::unique_ptr<CudaKernel> (*)(Stages stages);

std::unique_ptr<CudaKernel> preparePointwise(Stages stages);
std::unique_ptr<CudaKernel> prepareEdges(Stages stages);
std::unique_ptr<CudaKernel> prepareResize(Stages stages);

} // namespace slicewise::cuda
