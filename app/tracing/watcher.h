#pragma once

#include "app/tracing/observation.h"
#include "app/tracing/program.h"
#include "gpu/trace/findings.h"

#include <future>
#include <thread>

namespace slicewise::watch {

// One run of a program with the observer in it. If the watcher goes first, the program runs on.
class Watcher {
public:
    // Throws an Error if the program cannot be started. One that cannot be watched still runs.
    // A tap gets every record too, on another thread.
    explicit Watcher(const Launch& launch, RecordSink* tap = nullptr);

    pid_t target() const { return m_program.target(); }
    std::optional<Ending> waitForEnd(std::chrono::milliseconds patience) const;

    // Of all that has been seen so far.
    WatchReport report(const LinkRates& link);
    Observation::Snapshot snapshot() { return m_observation.snapshot(); }

private:
    Launch withObserver(Launch launch);
    void follow(const std::stop_token& stop, RecordSink* tap);

    WatchReport m_facts;
    Receiver m_receiver;
    Observation m_observation;
    Program m_program;
    std::atomic<std::uint64_t> m_lostRecords = 0;
    std::promise<Ending> m_promise;
    std::shared_future<Ending> m_ending = m_promise.get_future();
    std::jthread m_thread;
};

} // namespace slicewise::watch
