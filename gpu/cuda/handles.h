#pragma once

#include "gpu/core/portable.h"
#include "gpu/cuda/check.h"

#include <memory>
#include <type_traits>

namespace slicewise::cuda {

template <class Pointer, cudaError_t (*Destroy)(Pointer)>
struct Destroyer {
    void operator()(Pointer handle) const noexcept { discard(Destroy(handle)); }
};

template <class Pointer, cudaError_t (*Destroy)(Pointer)>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<Pointer, Destroy>>;

using StreamHandle = Handle<cudaStream_t, cudaStreamDestroy>;
using EventHandle = Handle<cudaEvent_t, cudaEventDestroy>;
using MemoryHandle = Handle<void*, cudaFree>;

// The driver carves small requests out of 2 MiB blocks, and a block that stays partly in use makes
// everybody's small allocations over twenty times cheaper. Memory that lives long therefore takes
// whole blocks, so that one lane cannot change another's figure.
inline std::size_t wholeBlocks(std::size_t bytes)
{
    return roundUp<std::size_t>(bytes, 2 << 20);
}

inline MemoryHandle allocateDeviceMemory(std::size_t bytes)
{
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate GPU memory");
    return MemoryHandle(memory);
}

} // namespace slicewise::cuda
