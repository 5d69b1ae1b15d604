#pragma once

#include "gpu/core/device.h"
#include "gpu/core/host_stack.h"

namespace slicewise {

class Sink {
public:
    virtual ~Sink() = default;
    // The results are ready for, and valid only for, work put on this queue during the call.
    virtual void take(const Batch& results, Queue& queue) = 0;
};

// Leaves the results where they are.
class NullSink final : public Sink {
public:
    void take(const Batch& /*results*/, Queue& /*queue*/) override { }
};

// Brings results to the host, if they are not there already, and hands them over in order.
class HostSink : public Sink {
public:
    void take(const Batch& results, Queue& queue) final;

protected:
    virtual void consume(const Plane& plane) = 0;

private:
    HostStack m_staging;
};

} // namespace slicewise
