// Downloads each result a row at a time.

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
        for (int at = 0; at < pixels; at += side)
            check(cudaMemcpy(&result[at], total + at, row, toHost)); // Finding: small-copies
    }
    return run.finish(total, pixels);
}
