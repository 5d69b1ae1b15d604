#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace slicewise {

// Threads that read planes before they are needed. The owner says what to read next and where to
// put it, and guards its own state with lock(). Make this the owner's last member, so that the
// threads stop before anything that they use goes.
class ReadAhead {
public:
    using Lock = std::unique_lock<std::mutex>;

    struct Job {
        std::function<void(const std::stop_token&)> read;      // Runs without the lock.
        std::function<void(const std::exception_ptr&)> finish; // Under it, with what read threw.
    };

    // A free thread calls claimJob under the lock. If there is no job, the thread waits for wake().
    explicit ReadAhead(std::function<std::optional<Job>()> claimJob);

    Lock lock() const { return Lock(m_mutex); }

    // Has at least this many threads look for jobs. The caller holds the lock.
    void wake(int threads);

    // Waits for finished jobs until isReady() holds. False if patience runs out first.
    template <class Predicate>
    bool waitFor(Lock& held, std::chrono::milliseconds patience, Predicate isReady)
    {
        return isReady() || (patience.count() > 0 && m_changed.wait_for(held, patience, isReady));
    }

private:
    void work(const std::stop_token& stop);

    std::function<std::optional<Job>()> m_claimJob;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<std::jthread> m_threads;
};

} // namespace slicewise
