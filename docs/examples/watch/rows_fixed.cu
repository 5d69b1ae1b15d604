// Downloads each result with one call.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 200);
    constexpr int side = 128;
    constexpr int pixels = side * side;
    constexpr std::size_t row = side * sizeof(float);
    constexpr cudaMemcpyKind toHost = cudaMemcpyDeviceToHost;
    std::vector<float> result = ramp(pixels);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(pixels);
    check(cudaMemcpy(input, result.data(), side * row, cudaMemcpyHostToDevice));
    for (int i = 0; i < run.iterations; ++i) {
        blend<<<blocksFor(pixels), 256>>>(total, pixels, input, pixels, 10'000);
        check(cudaMemcpy(result.data(), total, side * row, toHost));
    }
    return run.finish(total, pixels);
}
