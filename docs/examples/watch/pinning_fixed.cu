// Pins its frame once.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 300);
    constexpr int pixels = 1024 * 1024;
    constexpr std::size_t bytes = pixels * sizeof(float);
    std::vector<float> frame = ramp(pixels);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(pixels);
    check(cudaHostRegister(frame.data(), bytes, 0));
    for (int i = 0; i < run.iterations; ++i) {
        check(cudaMemcpyAsync(input, frame.data(), bytes, cudaMemcpyHostToDevice));
        blend<<<blocksFor(pixels), 256>>>(total, pixels, input, pixels, 1);
        check(cudaDeviceSynchronize());
    }
    check(cudaHostUnregister(frame.data()));
    return run.finish(total, pixels);
}
