// The program reads its files on oneTBB's threads, so kernels share those and crowd no core.

#include "gpu/cpu/threads.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace slicewise::cpu {

int threadCount()
{
    return tbb::this_task_arena::max_concurrency();
}

void forEachRange(long tasks, const std::function<void(const TaskRange&)>& work)
{
    using Range = tbb::blocked_range<long>;
    tbb::parallel_for(Range(0, tasks), [&work](const Range& range) {
        work({range.begin(), range.end(), tbb::this_task_arena::current_thread_index()});
    });
}

} // namespace slicewise::cpu
