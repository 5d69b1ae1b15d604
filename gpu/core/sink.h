#pragma once

#include "gpu/core/device.h"
#include "gpu/core/host_stack.h"

namespace slicewise {

class Sink {
public:
    virtual ~Sink() = default;
    // The results are ready for, and valid only for, work put on this queue during the call.
    virtual void take(const Batch& results, Queue& queue) = 0;
    // Where it would rather have results that exist in both places. Nothing if it ignores them.
    virtual std::optional<Place> wants() const { return Place::Device; }
};

// Leaves the results where they are.
class NullSink final : public Sink {
public:
    void take(const Batch& /*results*/, Queue& /*queue*/) override { }
    std::optional<Place> wants() const override { return std::nullopt; }
};

// Brings results to the host, if they are not there already, and hands them over in order.
class HostSink : public Sink {
public:
    void take(const Batch& results, Queue& queue) final;
    std::optional<Place> wants() const final { return Place::Host; }

protected:
    virtual void consume(const Plane& plane) = 0;

private:
    HostStack m_staging;
};

} // namespace slicewise
