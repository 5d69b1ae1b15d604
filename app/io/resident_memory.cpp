#include "app/io/resident_memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace slicewise {

std::shared_ptr<HostStack> returnedWhenDropped(HostStack planes)
{
    const auto drop = [](const HostStack* dropped) {
        const std::unique_ptr<const HostStack> owner(dropped);
        static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        void* start = dropped->batch().first.data;
        std::size_t bytes = dropped->shape().bytes() * dropped->count();
        if (std::align(page, page, start, bytes))
            madvise(start, bytes / page * page, MADV_DONTNEED);
    };
    return {new HostStack(std::move(planes)), drop};
}

void trimHeap()
{
    malloc_trim(0);
}

} // namespace slicewise
