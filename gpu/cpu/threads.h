#pragma once

// The threads of the CPU back end. Each program links one of two files that provide them:
// threads_tbb.cpp in slicewise itself, and threads_pool.cpp in the C library.

#include <functional>

namespace slicewise::cpu {

// How many threads may take part in a loop.
int threadCount();

// The tasks from begin up to end, which one thread does in a row.
struct TaskRange {
    long begin;
    long end;
    int thread; // Below threadCount(). Ranges of one loop that run at once never share a number.
};

// Shares out so many tasks, and returns when all are done or throws what one of them threw.
// The work must not start a loop of its own.
void forEachRange(long tasks, const std::function<void(const TaskRange&)>& work);

// Calls work(task, thread).
template <class Index, class Work>
void forEachTask(Index tasks, Work work)
{
    forEachRange(tasks, [&work](const TaskRange& range) {
        for (long task = range.begin; task < range.end; ++task)
            work(static_cast<Index>(task), range.thread);
    });
}

} // namespace slicewise::cpu
