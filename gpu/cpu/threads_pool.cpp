// The C library is loaded into programs that bring an old libstdc++, such as MATLAB, and the
// system's oneTBB does not load beside one. OpenMP and pthreadpool would, but they end each loop by
// waiting for every thread, which is several times slower while the host keeps the cores busy.
// Here the caller works too, and waits only for helpers that have begun.

#include "gpu/cpu/threads.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace slicewise::cpu {
namespace {

int allowedCores()
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        return CPU_COUNT(&allowed);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

// Going to sleep and being woken takes longer than a small plane does.
template <class Condition>
void lingerUntil(Condition holds)
{
    using namespace std::chrono;
    const auto end = steady_clock::now() + microseconds(100);
    while (!holds() && steady_clock::now() < end) { }
}

class SharedLoop {
public:
    SharedLoop(long tasks, const std::function<void(const TaskRange&)>& work)
        : m_tasks(tasks), m_work(work)
    {
    }

    // Does tasks until none is left. Any thread may call it, once.
    void takePart() noexcept
    {
        constexpr int rangesPerThread = 8; // A thread that is held up leaves its share to the rest.
        const long length = std::max(1L, m_tasks / rangesPerThread / threadCount());
        const int thread = m_threads++;
        try {
            for (long begin = 0;
                 thread < m_tasks && !m_hasFailed && (begin = m_next.fetch_add(length)) < m_tasks;)
                m_work({begin, std::min(begin + length, m_tasks), thread});
        } catch (...) {
            if (!m_hasFailed.exchange(true))
                m_failure = std::current_exception();
        }
    }

    void throwIfFailed() const
    {
        if (m_failure)
            std::rethrow_exception(m_failure);
    }

private:
    long m_tasks;
    const std::function<void(const TaskRange&)>& m_work;
    std::atomic<int> m_threads = 0;
    std::atomic<long> m_next = 0;
    std::atomic<bool> m_hasFailed = false;
    std::exception_ptr m_failure;
};

// It must never be destroyed, because its threads last as long as the process.
class Helpers {
public:
    Helpers()
    {
        try {
            for (int i = 1; i < threadCount(); ++i)
                std::thread([this] { serve(); }).detach();
        } catch (const std::system_error&) {
            return; // A limit on threads only makes the loops slower.
        }
    }

    // The caller works alone while another has the helpers, or if a fork has left them behind.
    void run(SharedLoop& loop)
    {
        const std::unique_lock turn(m_turn, std::try_to_lock);
        if (!turn || getpid() != m_process)
            return loop.takePart();
        std::unique_lock lock(m_mutex);
        m_loop = &loop;
        ++m_loopNumber;
        lock.unlock();
        m_offered.notify_all();
        loop.takePart();
        lingerUntil([this] { return m_helping == 0; });
        lock.lock();
        m_loop = nullptr;
        m_left.wait(lock, [this] { return m_helping == 0; });
    }

private:
    [[noreturn]] void serve()
    {
        for (long seen = 0;;) {
            const auto hasNews = [&] { return m_loopNumber != seen; };
            lingerUntil(hasNews);
            std::unique_lock lock(m_mutex);
            m_offered.wait(lock, hasNews);
            seen = m_loopNumber;
            if (SharedLoop* loop = m_loop) {
                ++m_helping;
                lock.unlock();
                loop->takePart();
                lock.lock();
                if (--m_helping == 0)
                    m_left.notify_one();
            }
        }
    }

    const pid_t m_process = getpid();
    std::mutex m_turn;
    std::mutex m_mutex; // It guards every change to what follows.
    std::condition_variable m_offered;
    std::condition_variable m_left;
    SharedLoop* m_loop = nullptr;
    std::atomic<long> m_loopNumber = 0;
    std::atomic<int> m_helping = 0;
};

} // namespace

int threadCount()
{
    static const int count = allowedCores();
    return count;
}

void forEachRange(long tasks, const std::function<void(const TaskRange&)>& work)
{
    SharedLoop loop(tasks, work);
    if (tasks > 1) {
        static Helpers& helpers = *new Helpers;
        helpers.run(loop);
    } else {
        loop.takePart();
    }
    loop.throwIfFailed();
}

} // namespace slicewise::cpu
