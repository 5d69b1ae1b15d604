#include "app/workspace/plane_feed.h"

#include <algorithm>

namespace slicewise {

int PlaneFeed::planesPerBatch(const StackInfo& info)
{
    constexpr std::size_t batchBytes = 4 << 20;
    return static_cast<int>(
        std::clamp<std::size_t>(batchBytes / info.shape.bytes(), 1, info.planes));
}

PlaneFeed::PlaneFeed(SourcePointer source)
    : m_source(std::move(source)),
      m_planesPerBatch(planesPerBatch(m_source->info())),
      m_thread([this](const std::stop_token& stop) { readAll(stop); })
{
}

std::optional<Batch> PlaneFeed::next(std::chrono::milliseconds patience)
{
    std::unique_lock lock(m_mutex);
    m_released = m_taken;
    m_changed.notify_all();
    if (!m_changed.wait_for(lock, patience, [this] { return m_read > m_taken || m_error; }))
        return std::nullopt;
    if (m_error)
        std::rethrow_exception(m_error);
    return batchAt(m_taken++);
}

Batch PlaneFeed::batchAt(int index) const
{
    const int count =
        std::min(m_planesPerBatch, m_source->info().planes - index * m_planesPerBatch);
    return m_ring[index % m_ring.size()].batch().part(0, count);
}

void PlaneFeed::readAll(const std::stop_token& stop)
{
    const StackInfo& info = m_source->info();
    std::unique_lock lock(m_mutex, std::defer_lock);
    try {
        for (int index = 0; index <= (info.planes - 1) / m_planesPerBatch; ++index) {
            lock.lock();
            m_changed.wait(lock, stop, [&] { return index - m_released < std::ssize(m_ring); });
            lock.unlock();
            if (stop.stop_requested())
                return;
            m_ring[index % m_ring.size()].reserve(info.shape, m_planesPerBatch);
            const Batch batch = batchAt(index);
            for (int i = 0; i < batch.count && !stop.stop_requested(); ++i)
                m_source->read(index * m_planesPerBatch + i, batch[i]);
            lock.lock();
            ++m_read;
            lock.unlock();
            m_changed.notify_all();
        }
    } catch (const std::exception&) {
        lock.lock();
        m_error = std::current_exception();
        m_changed.notify_all();
    }
}

} // namespace slicewise
