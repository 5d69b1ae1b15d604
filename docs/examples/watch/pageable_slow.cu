// Uploads each frame from ordinary memory.

#include "common.cuh"

int main(int count, char** words)
{
    const Run run(count, words, 200);
    constexpr int pixels = 2048 * 2048;
    constexpr std::size_t bytes = pixels * sizeof(float);
    std::vector<float> memory(pixels);
    float* frame = memory.data();
    std::iota(frame, frame + pixels, 1.0f);
    float* total = zerosOnDevice(pixels);
    float* input = zerosOnDevice(pixels);
    for (int i = 0; i < run.iterations; ++i) {
        frame[i % pixels] += 1;
        check(cudaMemcpy(input, frame, bytes, cudaMemcpyHostToDevice)); // Finding: pageable-copy
        blend<<<blocksFor(pixels), 256>>>(total, pixels, input, pixels, 1);
    }
    return run.finish(total, pixels);
}
