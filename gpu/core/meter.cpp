#include "gpu/core/meter.h"

#include <algorithm>
#include <utility>

namespace slicewise {

class Meter::MeteredMemory final : public MemoryResource {
public:
    explicit MeteredMemory(Meter& meter) : m_meter(meter), m_inner(meter.m_inner.memory()) { }

    std::size_t pitchFor(std::size_t rowBytes, Layout layout) const override
    {
        return m_inner->pitchFor(rowBytes, layout);
    }

    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& queue) override
    {
        const auto start = startTimer();
        const Block block = m_inner->allocate(bytes, lifetime, queue);
        stopTimer(Phase::Allocate, start);
        ++m_meter.m_reading.counts.allocations;
        m_meter.m_liveBytes += block.bytes;
        m_meter.m_peakBytes = std::max(m_meter.m_peakBytes, m_meter.m_liveBytes);
        return block;
    }

    void deallocate(const Block& block, Queue& queue) noexcept override
    {
        const auto start = startTimer();
        m_inner->deallocate(block, queue);
        stopTimer(Phase::Free, start);
        ++m_meter.m_reading.counts.frees;
        m_meter.m_liveBytes -= block.bytes;
    }

private:
    Clock::time_point startTimer() const
    {
        return m_meter.m_timing ? Clock::now() : Clock::time_point();
    }

    void stopTimer(Phase phase, Clock::time_point start)
    {
        if (m_meter.m_timing)
            m_meter.m_reading.seconds[phase] += secondsSince(start);
    }

    Meter& m_meter;
    std::unique_ptr<MemoryResource> m_inner;
};

class Meter::MeteredQueue final : public Queue {
public:
    explicit MeteredQueue(Meter& meter) : m_meter(meter), m_inner(meter.m_inner.queue()) { }

    void copy(const Batch& from, const Batch& to) override
    {
        const std::size_t bytes = from.shape().bytes() * from.count;
        if (from.first.place == to.first.place) {
            enter(Phase::Compute);
        } else if (to.first.place == Place::Device) {
            enter(Phase::Upload);
            m_meter.m_reading.counts.bytesUploaded += bytes;
        } else {
            enter(Phase::Download);
            m_meter.m_reading.counts.bytesDownloaded += bytes;
        }
        m_inner->copy(from, to);
    }

    void launch(Kernel& kernel, const Batch& in, const Batch& out, std::byte* scratch) override
    {
        enter(Phase::Compute);
        m_inner->launch(kernel, in, out, scratch);
    }

    void mark(Event& event) override { m_inner->mark(event); }

    void wait() override
    {
        enter(Phase::Other);
        m_inner->wait();
    }

    void* nativeHandle() override { return m_inner->nativeHandle(); }

private:
    // One event at each change of phase, rather than two round each call, halves the overhead.
    void enter(Phase phase)
    {
        if (!m_meter.m_timing || phase == m_phase)
            return;
        const Event* now = m_meter.mark(*m_inner);
        if (m_phase != Phase::Other)
            m_meter.m_spans.push_back({m_phase, m_phaseBegin, now});
        m_phase = phase;
        m_phaseBegin = now;
    }

    Meter& m_meter;
    std::unique_ptr<Queue> m_inner;
    Phase m_phase = Phase::Other;
    const Event* m_phaseBegin = nullptr;
};

std::unique_ptr<MemoryResource> Meter::memory()
{
    return std::make_unique<MeteredMemory>(*this);
}

std::unique_ptr<Queue> Meter::queue()
{
    return std::make_unique<MeteredQueue>(*this);
}

Reading Meter::takeReading()
{
    for (const DeviceSpan& span : m_spans)
        m_reading.seconds[span.phase] += span.end->secondsSince(*span.begin);
    m_spans.clear();
    m_eventsInUse = 0;
    return std::exchange(m_reading, {});
}

const Event* Meter::mark(Queue& queue)
{
    if (m_eventsInUse == m_events.size())
        m_events.push_back(m_inner.event());
    Event& event = *m_events[m_eventsInUse++];
    queue.mark(event);
    return &event;
}

} // namespace slicewise
