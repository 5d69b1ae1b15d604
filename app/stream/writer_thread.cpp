#include "app/stream/writer_thread.h"

namespace slicewise {

WriterThread::WriterThread(PlaneWriter& writer)
    : m_writer(writer), m_thread([this](const std::stop_token& stop) { writeAll(stop); })
{
}

void WriterThread::add(const Batch& planes)
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.push_back(planes);
    m_changed.notify_all();
}

bool WriterThread::waitUntilLeft(std::size_t batches, std::chrono::milliseconds patience)
{
    std::unique_lock lock(m_mutex);
    const bool isReached =
        m_changed.wait_for(lock, patience, [&] { return m_waiting.size() <= batches || m_error; });
    if (m_error)
        std::rethrow_exception(m_error);
    return isReached;
}

void WriterThread::commitUnlessStopped(const std::stop_token& stop)
{
    m_writer.complete(stop);
    if (!stop.stop_requested())
        m_writer.commit();
}

void WriterThread::writeAll(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (!m_error && m_changed.wait(lock, stop, [this] { return !m_waiting.empty(); })
           && !stop.stop_requested()) {
        const Batch planes = m_waiting.front();
        std::exception_ptr error;
        lock.unlock();
        try {
            if (planes.count > 0)
                m_writer.write(planes);
            else
                commitUnlessStopped(stop);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        m_error = error;
        m_waiting.pop_front();
        m_changed.notify_all();
    }
}

} // namespace slicewise
