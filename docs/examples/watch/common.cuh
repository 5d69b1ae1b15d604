#pragma once

// What the twins share. Each prints its result on standard output, and its time on standard error.

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

inline void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
    std::exit(1);
}

// Blends a source, repeated as often as it takes, into a total. More rounds take longer.
static __global__ void blend(float* total, int count, const float* source, int sourceCount,
                             int rounds)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float value = total[i];
    for (int round = 0; round < rounds; ++round)
        value = 0.99f * value + 0.01f * source[i % sourceCount];
    total[i] = value;
}

inline int blocksFor(int count)
{
    return (count + 255) / 256;
}

inline std::vector<float> ramp(int count)
{
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 1.0f);
    return values;
}

inline float* zerosOnDevice(int count)
{
    float* values = nullptr;
    check(cudaMalloc(&values, count * sizeof(float)));
    check(cudaMemset(values, 0, count * sizeof(float)));
    return values;
}

// One run of a twin. Its first argument, if any, is the number of iterations.
class Run {
public:
    Run(int count, char** words, int usual) : iterations(count > 1 ? std::atoi(words[1]) : usual)
    {
        check(cudaFree(nullptr)); // This starts CUDA.
        m_start = std::chrono::steady_clock::now();
    }

    int finish(const float* total, int count) const
    {
        float last = 0;
        check(cudaGetLastError());
        check(cudaMemcpy(&last, total + count - 1, sizeof(last), cudaMemcpyDeviceToHost));
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - m_start;
        std::printf("result: %.7g\n", last);
        std::fprintf(stderr, "time: %.3f ms\n", time.count());
        return 0;
    }

    const int iterations;

private:
    std::chrono::steady_clock::time_point m_start;
};
