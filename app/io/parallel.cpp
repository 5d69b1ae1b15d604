#include "app/io/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace slicewise {

int usableCores()
{
    return tbb::info::default_concurrency();
}

// Isolated, so that a thread which waits here takes on no other work while it holds a lock.
void inParallel(int count, const std::function<void(int)>& work)
{
    if (count == 1)
        work(0);
    else
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
}

} // namespace slicewise
