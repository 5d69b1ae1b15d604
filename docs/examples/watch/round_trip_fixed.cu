// Leaves a result on the GPU for the next kernel.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 500);
    constexpr int pixels = 2048 * 2048;
    constexpr std::size_t bytes = pixels * sizeof(float);
    float* host = nullptr;
    check(cudaMallocHost(&host, bytes));
    std::iota(host, host + pixels, 1.0f);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(pixels);
    float* between = zerosOnDevice(pixels);
    check(cudaMemcpy(input, host, bytes, cudaMemcpyHostToDevice));
    for (int i = 0; i < run.iterations; ++i) {
        blend<<<blocksFor(pixels), 256>>>(between, pixels, input, pixels, 50);
        blend<<<blocksFor(pixels), 256>>>(total, pixels, between, pixels, 50);
    }
    return run.finish(total, pixels);
}
