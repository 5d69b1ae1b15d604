#include "gpu/inject/observer/record_buffers.h"

#include <sys/mman.h>

#include <array>
#include <atomic>

namespace slicewise::watch {
namespace {

// A fresh mapping costs the program a page fault for each page, so some are kept.
std::array<std::atomic<std::uint8_t*>, 16> spareBuffers{};

} // namespace

std::uint8_t* takeRecordBuffer()
{
    for (auto& spare : spareBuffers) {
        if (std::uint8_t* buffer = spare.exchange(nullptr))
            return buffer;
    }
    void* pages = mmap(nullptr, recordBufferBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? nullptr : static_cast<std::uint8_t*>(pages);
}

void returnRecordBuffer(std::uint8_t* buffer)
{
    for (auto& spare : spareBuffers) {
        if (std::uint8_t* none = nullptr; spare.compare_exchange_strong(none, buffer))
            return;
    }
    munmap(buffer, recordBufferBytes);
}

} // namespace slicewise::watch
