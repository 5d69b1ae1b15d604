// Waits for each kernel before it prepares the next.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 2000);
    constexpr int pixels = 2048 * 2048;
    std::vector<float> schedule = ramp(40'000);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(256);
    check(cudaMemcpy(input, schedule.data(), 256 * sizeof(float), cudaMemcpyHostToDevice));
    for (int i = 0; i < run.iterations; ++i) {
        const float sum = std::accumulate(schedule.begin(), schedule.end(), float(i));
        blend<<<blocksFor(pixels), 256>>>(total, pixels, input, 256, 600 + int(sum) % 2);
        check(cudaDeviceSynchronize()); // Finding: needless-wait
    }
    return run.finish(total, pixels);
}
