#include "gpu/cpu/cpu_memory.h"

#include "gpu/cpu/threads.h"

#include <sys/mman.h>

namespace slicewise::cpu {

Block CpuMemory::allocate(std::size_t bytes, Lifetime lifetime, Queue& queue)
{
    if (bytes <= largestHeapBlock)
        return HeapMemory::allocate(bytes, lifetime, queue);
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return checked(data == MAP_FAILED ? nullptr : data, bytes);
}

void CpuMemory::deallocate(const Block& block, Queue& queue) noexcept
{
    if (block.bytes <= largestHeapBlock)
        HeapMemory::deallocate(block, queue);
    else
        munmap(block.data, block.bytes);
}

// On all threads, as a kernel would take the faults.
void CpuMemory::touch(const Block& block)
{
    constexpr std::size_t page = 4096;
    constexpr std::size_t piece = 2 << 20;
    const auto touchPiece = [&](std::size_t number, int /*thread*/) {
        for (std::size_t at = number * piece; at < std::min(block.bytes, (number + 1) * piece);
             at += page)
            static_cast<volatile std::byte*>(block.data)[at] = {};
    };
    if (block.bytes <= piece)
        touchPiece(0, 0);
    else
        forEachTask(divideUp(block.bytes, piece), touchPiece);
}

} // namespace slicewise::cpu
