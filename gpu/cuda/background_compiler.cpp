#include "gpu/cuda/background_compiler.h"

#include <algorithm>

namespace slicewise::cuda {

BackgroundCompiler::~BackgroundCompiler()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_isClosing = true;
    }
    if (m_thread.joinable())
        m_thread.join();
}

std::optional<std::string> BackgroundCompiler::take(const std::string& text, Compilations& awaited)
{
    const std::scoped_lock lock(m_mutex);
    auto job = std::ranges::find(m_jobs, text, &Job::text);
    if (job != m_jobs.end() && job->image) {
        std::optional<std::string> image = std::move(job->image);
        m_jobs.erase(job);
        return image;
    }
    if (job == m_jobs.end())
        job = m_jobs.insert(m_jobs.begin(), {text});
    std::shared_ptr<Ended> ended = job->ended.lock();
    if (!ended)
        job->ended = ended = std::make_shared<Ended>(false);
    awaited.emplace_back([ended] { return ended->load(); });

    // A thread ends when it runs out of work, so an idle program has none.
    if (!m_isWorking) {
        if (m_thread.joinable())
            m_thread.join();
        m_thread = std::thread(&BackgroundCompiler::work, this);
        m_isWorking = true;
    }
    return std::nullopt;
}

void BackgroundCompiler::work()
{
    constexpr std::size_t mostKept = 16;
    std::unique_lock lock(m_mutex);
    while (!m_isClosing) {
        std::size_t kept = 0;
        m_jobs.remove_if([&](const Job& job) {
            return job.ended.expired() && (!job.image || ++kept > mostKept);
        });
        const auto job = std::ranges::find(m_jobs, false, &Job::hasStarted);
        if (job == m_jobs.end())
            break;
        job->hasStarted = true;
        lock.unlock();
        std::string image = m_compile(job->text);
        lock.lock();
        job->image = std::move(image);
        if (const std::shared_ptr<Ended> ended = job->ended.lock())
            *ended = true;
    }
    m_isWorking = false;
}

} // namespace slicewise::cuda
