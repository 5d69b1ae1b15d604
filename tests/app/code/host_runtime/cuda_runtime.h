// Stands in for the CUDA runtime with host memory, so that a written project can run on the CPU
// back end. Every call has finished when it returns.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN: these are CUDA's names.
enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum { cudaStreamNonBlocking, cudaEventDisableTiming, cudaMemPoolAttrReleaseThreshold };
using cudaStream_t = void*;
using cudaEvent_t = void*;
using cudaMemPool_t = void*;

inline const char* cudaGetErrorString(cudaError_t)
{
    return "";
}

inline cudaError_t cudaMalloc(void** block, size_t bytes, cudaStream_t = nullptr)
{
    *block = std::aligned_alloc(512, (bytes + 511) / 512 * 512);
    return cudaSuccess;
}

inline cudaError_t cudaMallocPitch(void** block, size_t* pitch, size_t width, size_t height)
{
    *pitch = (width + 511) / 512 * 512;
    return cudaMalloc(block, *pitch * height);
}

inline cudaError_t cudaFree(void* block, cudaStream_t = nullptr)
{
    std::free(block);
    return cudaSuccess;
}

inline cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                     size_t width, size_t height, cudaMemcpyKind, cudaStream_t)
{
    for (size_t y = 0; y < height; ++y)
        std::memcpy(static_cast<char*>(to) + y * toPitch,
                    static_cast<const char*>(from) + y * fromPitch, width);
    return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

// The card is so small that a stack takes several batches.
inline cudaError_t cudaMemGetInfo(size_t* free, size_t* all)
{
    *free = *all = 1 << 20;
    return cudaSuccess;
}

template <class... Arguments>
cudaError_t doNothing(Arguments...)
{
    return cudaSuccess;
}

#define cudaMallocAsync cudaMalloc
#define cudaMallocHost cudaMalloc
#define cudaFreeAsync cudaFree
#define cudaFreeHost cudaFree
#define cudaDeviceGetDefaultMemPool doNothing
#define cudaEventCreateWithFlags doNothing
#define cudaEventDestroy doNothing
#define cudaEventRecord doNothing
#define cudaGetDevice doNothing
#define cudaMemPoolSetAttribute doNothing
#define cudaStreamCreateWithFlags doNothing
#define cudaStreamDestroy doNothing
#define cudaStreamSynchronize doNothing
#define cudaStreamWaitEvent doNothing
// NOLINTEND
