#pragma once

#include "app/io/plane_source.h"

#include <condition_variable>
#include <thread>

namespace slicewise {

// Reads a whole stack in order, on a thread of its own, a little ahead of its consumer.
class PlaneFeed {
public:
    explicit PlaneFeed(SourcePointer source);

    static int planesPerBatch(const StackInfo& info);

    // The next planes, or nothing if they did not come in time. They stay valid until the next
    // call. Rethrows an error from reading.
    std::optional<Batch> next(std::chrono::milliseconds patience);

private:
    void readAll(const std::stop_token& stop);
    Batch batchAt(int index) const;

    SourcePointer m_source;
    int m_planesPerBatch;
    std::array<HostStack, 3> m_ring;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    int m_read = 0; // These count batches.
    int m_taken = 0;
    int m_released = 0;
    std::exception_ptr m_error;
    std::jthread m_thread; // Last, so that it stops before anything that it uses goes.
};

} // namespace slicewise
