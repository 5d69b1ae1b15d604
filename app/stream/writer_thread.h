#pragma once

#include "app/io/plane_writer.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace slicewise {

// Hands planes to a writer on a thread of its own.
class WriterThread {
public:
    explicit WriterThread(PlaneWriter& writer);

    // They must stay valid until they have been written.
    void add(const Batch& planes);
    // Commits the output, once all that was added has been written.
    void addCommit() { add({{}, 0}); }

    // False if more than so many batches are still unwritten. Rethrows an error from writing.
    bool waitUntilLeft(std::size_t batches, std::chrono::milliseconds patience);

private:
    void commitUnlessStopped(const std::stop_token& stop);
    void writeAll(const std::stop_token& stop);

    PlaneWriter& m_writer;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Batch> m_waiting;
    std::exception_ptr m_error;
    std::jthread m_thread; // Last, so that it stops before anything that it uses goes.
};

} // namespace slicewise
