#include "gpu/core/host_stack.h"

#include <sys/mman.h>
#include <unistd.h>

namespace slicewise {

// malloc keeps up to 64 MB of what is freed in each thread's arena, even through malloc_trim. With
// planes read on dozens of threads, closed stacks would pile up there.
void HostStack::Releaser::operator()(std::byte* bytes) const
{
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    void* start = bytes;
    if (std::size_t room = bytesToGiveBack; std::align(page, page, start, room))
        madvise(start, room / page * page, MADV_DONTNEED);
    delete[] bytes;
}

} // namespace slicewise
