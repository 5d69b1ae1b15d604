#pragma once

#include "gpu/core/buffer.h"

#include "gpu/analysis/tally.h"
#include <vector>

namespace slicewise {

// Answers questions about planes that lie where kernels run. Only the answers come to the host.
// The planes must be finished, and each call waits for its own work.
class Analyst {
public:
    static constexpr int mostLinePoints = 2048;

    explicit Analyst(Device& device);

    Tally tally(const Plane& plane, SampleRange samples);
    // By Bins::slotOf().
    std::vector<double> histogram(const Plane& plane, SampleRange samples, const Bins& bins);
    // Each point's samples in turn.
    std::vector<double> line(const Plane& plane, const LinePoints& points, int count);
    // Row by row.
    std::vector<double> values(const Plane& plane, const PixelBox& box);

    // They must have one size and as many samples. The result is valid until the next call.
    Plane difference(const Plane& plane, const Plane& minus);

private:
    void launch(const Operation& operation, const Plane& in, const Plane& out);
    std::vector<double> fetch(const Operation& operation, const Plane& in, const Shape& answer);

    Device& m_device;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    Buffer m_answer;
    Buffer m_difference;
};

} // namespace slicewise
