#pragma once

#include <cuda_runtime_api.h>

namespace slicewise::cuda {

[[noreturn]] void fail(cudaError_t status, const char* attempt);

// attempt completes "Could not ...". No string is built on success: this runs in the timed loop.
inline void check(cudaError_t status, const char* attempt)
{
    if (status != cudaSuccess)
        fail(status, attempt);
}

// For clean-up, which can run while another error is already unwinding the stack.
inline void discard(cudaError_t status) noexcept
{
    if (status != cudaSuccess)
        cudaGetLastError(); // Otherwise the next kernel launch takes the blame.
}

inline void checkLaunch(const char* attempt)
{
    check(cudaGetLastError(), attempt);
}

} // namespace slicewise::cuda
