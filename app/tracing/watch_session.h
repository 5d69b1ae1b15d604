#pragma once

#include "app/tracing/program.h"
#include "gpu/trace/watch_report.h"

#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace slicewise::watch {

// All that one "watch" does, on a thread of its own: the watched run, and the trial if there is
// one. If the session goes first, the program runs on.
class Session {
public:
    struct Order {
        Launch launch;
        bool tries = false;
        bool isLive = false; // Reports are made while the program runs.
    };

    struct Progress {
        std::shared_ptr<const WatchReport> report; // Null before the first.
        int run = 0;                               // Of the trial, counted from 1.
        int runs = 0;
    };

    explicit Session(Order order) : m_order(std::move(order)) { }

    // Later calls do nothing.
    void start();

    // A signal handler may call these two. After interrupt(), no further run is started.
    void send(int signal);
    void interrupt() { m_isInterrupted = true; }
    bool isInterrupted() const { return m_isInterrupted; }

    Progress progress() const;
    bool isOver() const;
    // Waits until it is over. Throws an Error if the program could not be started.
    Ending ending();

private:
    Ending run(const std::stop_token& stop);
    void addTrial(WatchReport& report, double secondsOfRun, const std::stop_token& stop);
    void publish(WatchReport report);
    void setTarget(pid_t target);

    Order m_order;
    std::atomic<pid_t> m_target = 0;
    std::atomic<int> m_undelivered = 0;
    std::atomic<bool> m_isInterrupted = false;
    mutable std::mutex m_mutex;
    Progress m_progress;
    std::shared_future<Ending> m_ending;
    std::jthread m_thread;
};

} // namespace slicewise::watch
