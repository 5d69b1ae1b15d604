#pragma once

#include "gpu/core/heap_memory.h"

namespace slicewise::cuda {

// Ordinary memory for downloads. The processor does the second half of one, at a speed that depends
// on where the pages lie in its cache. In whole huge pages, one buffer is as fast as the next.
class HugePageMemory final : public HeapMemory {
public:
    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& queue) override;
    void deallocate(const Block& block, Queue& queue) noexcept override;
};

} // namespace slicewise::cuda
