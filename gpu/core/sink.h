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
    // Memory where kernels run, in which the next results of this level may be made directly. They
    // still come to take().
    virtual std::optional<Batch> destination(int /*level*/, int /*count*/) { return std::nullopt; }
};

// Hands over the levels of a pyramid, one slice after another.
void takeInOrder(Sink& sink, std::span<const Batch> levels, Queue& queue);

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
