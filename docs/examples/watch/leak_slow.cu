// Allocates a buffer for each frame, and never frees it.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 500);
    constexpr int pixels = 512 * 1024;
    constexpr std::size_t bytes = pixels * sizeof(float);
    float* total = zerosOnDevice(pixels);
    float* work = nullptr;
    for (int i = 0; i < run.iterations; ++i) {
        check(cudaMalloc(&work, bytes)); // Finding: leak
        check(cudaMemsetAsync(work, 64, bytes));
        blend<<<blocksFor(pixels), 256>>>(total, pixels, work, pixels, 2000);
        check(cudaDeviceSynchronize());
    }
    return run.finish(total, pixels);
}
