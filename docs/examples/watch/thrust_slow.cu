// Makes a new vector for each frame.

#include "common.cuh"

#include <thrust/device_vector.h>

int main(int count, char** words)
{
    const Run run(count, words, 1000);
    constexpr int pixels = 4096 * 2048;
    float* total = zerosOnDevice(pixels);
    for (int i = 0; i < run.iterations; ++i) {
        thrust::device_vector<float> work(pixels, float(i)); // Finding: repeated-allocation
        blend<<<blocksFor(pixels), 256>>>(total, pixels, work.data().get(), pixels, 1);
        check(cudaDeviceSynchronize());
    }
    return run.finish(total, pixels);
}
