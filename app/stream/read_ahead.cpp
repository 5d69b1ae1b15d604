#include "app/stream/read_ahead.h"

namespace slicewise {

ReadAhead::ReadAhead(std::function<std::optional<Job>()> claimJob) : m_claimJob(std::move(claimJob))
{
}

void ReadAhead::wake(int threads)
{
    while (std::ssize(m_threads) < threads)
        m_threads.emplace_back([this](const std::stop_token& stop) { work(stop); });
    m_changed.notify_all();
}

void ReadAhead::work(const std::stop_token& stop)
{
    Lock held = lock();
    while (true) {
        std::optional<Job> job;
        m_changed.wait(held, stop, [&] { return stop.stop_requested() || (job = m_claimJob()); });
        if (!job)
            return;
        held.unlock();
        std::exception_ptr error;
        try {
            job->read(stop);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        held.lock();
        job->finish(error);
        m_changed.notify_all();
    }
}

} // namespace slicewise
