#pragma once

#include "gpu/core/heap_memory.h"

namespace slicewise::cpu {

// glibc maps a block above this size afresh, unless its heap happens to have such a hole.
inline constexpr std::size_t largestHeapBlock = 32 << 20;

// Ordinary memory, whose large blocks cost the same whatever the program has freed before.
class CpuMemory final : public HeapMemory {
public:
    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& queue) override;
    void deallocate(const Block& block, Queue& queue) noexcept override;
    void touch(const Block& block) override;
};

} // namespace slicewise::cpu
