// Allocates for each frame, through the driver API.

#include "common.cuh"

#include <cuda.h>

int main(int count, char** words)
{
    const Run run(count, words, 2000);
    const auto call = [](CUresult result) { check(static_cast<cudaError_t>(result)); };
    constexpr int pixels = 4096 * 2048;
    float* total = zerosOnDevice(pixels);
    CUdeviceptr work = 0;
    for (int i = 0; i < run.iterations; ++i) {
        call(cuMemAlloc(&work, pixels * sizeof(float))); // Finding: repeated-allocation
        call(cuMemsetD8(work, 64, pixels * sizeof(float)));
        call(cuMemcpyDtoD(reinterpret_cast<CUdeviceptr>(total), work, pixels * sizeof(float)));
        call(cuStreamSynchronize(nullptr));
        call(cuMemFree(work));
    }
    return run.finish(total, pixels);
}
