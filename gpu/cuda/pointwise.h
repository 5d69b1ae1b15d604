#pragma once

#include "gpu/core/modes.h"
#include "gpu/core/plane.h"

#include <cuda_runtime_api.h>

namespace slicewise::cuda {

void launchGray(const Batch& in, const Batch& out, cudaStream_t stream);
void launchConvert(const Batch& in, const Batch& out, int divisor, cudaStream_t stream);
void launchClear(const Plane& total, Reduction reduction, cudaStream_t stream);
void launchReduce(const Batch& in, const Plane& total, Reduction reduction, cudaStream_t stream);

// Fails if this build has no code that the card can run.
cudaError_t loadOneKernel();

} // namespace slicewise::cuda
