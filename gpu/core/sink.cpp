#include "gpu/core/sink.h"

#include <algorithm>

namespace slicewise {

void takeInOrder(Sink& sink, std::span<const Batch> levels, Queue& queue)
{
    if (levels.size() == 1)
        return sink.take(levels[0], queue);
    for (int slice = 0; slice < levels[0].count; ++slice) {
        for (const Batch& level : levels)
            sink.take(level.part(slice, 1), queue);
    }
}

void HostSink::take(const Batch& results, Queue& queue)
{
    constexpr std::size_t stagingBytes = 16 << 20;
    const auto chunk = static_cast<int>(
        std::clamp<std::size_t>(stagingBytes / results.shape().bytes(), 1, results.count));
    for (int begin = 0; begin < results.count; begin += chunk) {
        Batch part = results.part(begin, std::min(chunk, results.count - begin));
        if (part.first.place == Place::Device) {
            m_staging.reserve(part.shape(), chunk);
            const Batch staged = m_staging.batch().part(0, part.count);
            queue.copy(part, staged);
            part = staged;
        }
        queue.wait();
        for (int i = 0; i < part.count; ++i)
            consume(part[i]);
    }
}

} // namespace slicewise
