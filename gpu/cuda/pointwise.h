#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

void launchGray(const Batch& in, const Batch& out, const Launcher& launcher);
void launchConvert(const Batch& in, const Batch& out, int divisor, LostValues* lost,
                   const Launcher& launcher);
void launchClear(const Plane& total, Reduction reduction, const Launcher& launcher);
void launchReduce(const Batch& in, const Plane& total, Reduction reduction,
                  const Launcher& launcher);
void launchSumWithCarries(const Batch& in, const Plane& sum, const Launcher& launcher);

// Fails if this build has no code that the card can run.
cudaError_t loadOneKernel();

} // namespace slicewise::cuda
