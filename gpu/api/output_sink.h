#pragma once

#include "gpu/core/sink.h"

#include <vector>

namespace slicewise {

// Fills a caller's outputs: directly where kernels can reach them, and otherwise with a copy.
class OutputSink final : public Sink {
public:
    // There is an output for each level.
    OutputSink(std::vector<Batch> outputs, Place ofKernels)
        : m_left(std::move(outputs)), m_place(ofKernels)
    {
    }

    std::optional<Batch> destination(int level, int count) override
    {
        const Batch& left = m_left[level];
        return left.first.place == m_place ? std::optional(left.part(0, count)) : std::nullopt;
    }

    void take(const Batch& results, Queue& queue) override
    {
        Batch& left = m_left[m_taken++ % m_left.size()];
        if (results.first.data != left.first.data)
            queue.copy(results, left.part(0, results.count));
        left = left.part(results.count, left.count - results.count);
    }

private:
    std::vector<Batch> m_left;
    Place m_place;
    std::size_t m_taken = 0;
};

} // namespace slicewise
