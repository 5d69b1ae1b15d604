#pragma once

#include "gpu/core/tally.h"

#include <cuda_runtime_api.h>

namespace slicewise::cuda {

// gpu/core/stage.h says what each computes.
void launchTally(const Plane& in, const Plane& out, SampleRange samples, cudaStream_t stream);
void launchHistogram(const Plane& in, const Plane& out, SampleRange samples, Bins bins,
                     cudaStream_t stream);
void launchDifference(const Plane& in, const Plane& other, const Plane& out, cudaStream_t stream);
void launchInterleave(const Plane& in, const Plane& out, int sample, cudaStream_t stream);
void launchLine(const Plane& in, const Plane& out, LinePoints points, cudaStream_t stream);

} // namespace slicewise::cuda
