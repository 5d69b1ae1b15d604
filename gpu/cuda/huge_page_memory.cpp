#include "gpu/cuda/huge_page_memory.h"

#include <sys/mman.h>

#include <memory>

namespace slicewise::cuda {

// Not from malloc: the advice would stay on its heap, and every later small block there could keep
// a whole huge page resident.
Block HugePageMemory::allocate(std::size_t bytes, Lifetime /*lifetime*/, Queue& /*queue*/)
{
    constexpr std::size_t hugePage = 2 << 20;
    bytes = roundUp(bytes, hugePage);
    std::size_t room = bytes + hugePage;
    void* start = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const Block mapped = checked(start == MAP_FAILED ? nullptr : start, room);

    const Block block{static_cast<std::byte*>(std::align(hugePage, bytes, start, room)), bytes};
    if (block.data != mapped.data)
        munmap(mapped.data, block.data - mapped.data);
    munmap(block.data + bytes, room - bytes);
    madvise(block.data, bytes, MADV_HUGEPAGE); // Only advice: the system may have none.
    return block;
}

void HugePageMemory::deallocate(const Block& block, Queue& /*queue*/) noexcept
{
    munmap(block.data, block.bytes);
}

} // namespace slicewise::cuda
