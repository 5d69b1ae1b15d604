// Allocates its buffers for each slice.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 2000);
    constexpr int samples = 100 * 100;
    constexpr int pixels = 2048 * 2048;
    const std::vector<float> slice = ramp(samples);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(samples);
    float* work = nullptr;
    for (int i = 0; i < run.iterations; ++i) {
        check(cudaMalloc(&work, pixels * sizeof(float))); // Finding: repeated-allocation
        check(cudaMemcpy(input, slice.data(), samples * sizeof(float), cudaMemcpyHostToDevice));
        check(cudaMemsetAsync(work, 0, pixels * sizeof(float)));
        blend<<<blocksFor(pixels), 256>>>(work, pixels, input, samples, 1);
        blend<<<blocksFor(pixels), 256>>>(total, pixels, work, pixels, 1);
        check(cudaDeviceSynchronize());
        check(cudaFree(work));
    }
    return run.finish(total, pixels);
}
