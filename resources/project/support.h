// Checked calls, and views of planes.
#pragma once

#include "slicewise_steps.h"

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <vector>

#define CHECK(call) check((call), #call)

inline void check(cudaError_t status, const char* call)
{
    if (status != cudaSuccess)
        throw std::runtime_error(std::string(call) + " failed: " + cudaGetErrorString(status));
}

inline void check(slicewise_status status, const char* /*call*/)
{
    if (status != SLICEWISE_OK)
        throw std::runtime_error(slicewise_last_error());
}

// Equally spaced planes of one size. It owns nothing, and its pitch and stride are always filled
// in.
using Planes = slicewise_planes;

inline size_t roundUp(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

inline size_t sampleBytes(const Planes& planes)
{
    constexpr size_t byType[] = {1, 1, 2, 2, 4, 4, 4, 8};
    return byType[planes.type];
}

inline size_t rowBytes(const Planes& planes)
{
    return sampleBytes(planes) * planes.samples * planes.width;
}

inline size_t bytesOf(const Planes& planes)
{
    return planes.stride * planes.count;
}

inline Planes withPitch(Planes planes, size_t pitch)
{
    planes.pitch = pitch;
    planes.stride = pitch * planes.height;
    return planes;
}

inline Planes packed(const Planes& planes)
{
    return withPitch(planes, rowBytes(planes));
}

// As planes lie on the device.
inline Planes laidOut(const Planes& planes)
{
//@if pitched
    // Each row starts on a cache line, unless it is much shorter than one.
    size_t alignment = 128;
    while (alignment / 2 >= rowBytes(planes))
        alignment /= 2;
    return withPitch(planes, roundUp(rowBytes(planes), alignment));
//@else
    return packed(planes);
//@end
}

inline Planes at(Planes planes, void* data)
{
    planes.data = data;
    return planes;
}

inline Planes part(Planes planes, int first, int count)
{
    planes.count = count;
    return at(planes, static_cast<char*>(planes.data) + planes.stride * first);
}

// Neither has a gap between its planes, so all their rows go in one copy.
inline void copyAsync(const Planes& to, const Planes& from, cudaMemcpyKind kind,
                      cudaStream_t stream)
{
    const size_t bytes = rowBytes(from);
    const size_t rows = size_t(from.height) * from.count;
    if (to.pitch == bytes && from.pitch == bytes)
        CHECK(cudaMemcpyAsync(to.data, from.data, bytes * rows, kind, stream));
    else
        CHECK(
            cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, bytes, rows, kind, stream));
}

// Slices of one size.
struct Slices {
    std::vector<Planes>
        inputs;         // Their own planes, and then those of each array that comes with them.
    const int* indices; // What the steps call slice.

    int count() const { return inputs[0].count; }
};

inline Slices part(Slices slices, int first, int count)
{
    for (Planes& input : slices.inputs)
        input = part(input, first, count);
    slices.indices += first;
    return slices;
}

// The work, in ordinary host memory.
struct Stack {
    std::vector<Slices> runs;
    std::vector<Planes> constants; // The arrays whose one plane serves every slice.
};
