// Asks for the properties of the device before each launch.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 300);
    constexpr int pixels = 2048 * 2048;
    const std::vector<float> weights = ramp(256);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(256);
    check(cudaMemcpy(input, weights.data(), 256 * sizeof(float), cudaMemcpyHostToDevice));
    cudaDeviceProp device;
    for (int i = 0; i < run.iterations; ++i) {
        check(cudaGetDeviceProperties(&device, 0)); // Finding: repeated-setup
        const int threads = device.maxThreadsPerBlock;
        blend<<<pixels / threads, threads>>>(total, pixels, input, 256, 100);
        check(cudaDeviceSynchronize());
    }
    return run.finish(total, pixels);
}
