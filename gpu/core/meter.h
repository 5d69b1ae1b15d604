#pragma once

#include "gpu/core/device.h"
#include "gpu/core/reading.h"

#include <vector>

namespace slicewise {

// A device that passes every call on to another and keeps account of them. Counting is always on.
// Timing costs time, so it is on only when asked for.
class Meter final : public Device {
public:
    explicit Meter(Device& inner) : m_inner(inner) { }

    const Capabilities& capabilities() const override { return m_inner.capabilities(); }
    std::unique_ptr<MemoryResource> memory() override;
    std::unique_ptr<Queue> queue() override;
    std::unique_ptr<Event> event() override { return m_inner.event(); }
    std::unique_ptr<Kernel> prepare(Stages stages) override { return m_inner.prepare(stages); }

    // The queues must be drained for both of these.
    void setTiming(bool timing) { m_timing = timing; }
    Reading takeReading();

    std::size_t peakBytes() const { return m_peakBytes; }

private:
    class MeteredMemory;
    class MeteredQueue;

    struct DeviceSpan {
        Phase phase;
        const Event* begin;
        const Event* end;
    };

    const Event* mark(Queue& queue);

    Device& m_inner;
    bool m_timing = false;
    Reading m_reading;
    std::size_t m_liveBytes = 0;
    std::size_t m_peakBytes = 0;
    std::vector<DeviceSpan> m_spans;
    std::vector<std::unique_ptr<Event>> m_events; // Reused, since making one is not free.
    std::size_t m_eventsInUse = 0;
};

} // namespace slicewise
