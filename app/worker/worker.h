#pragma once

#include "app/worker/generation.h"
#include "app/worker/worker_thread.h"

#include <deque>

namespace slicewise {

// The GUI thread's side of the worker thread. Anybody can ask it for panes and for a JobSlot.
class Worker : public QObject {
    Q_OBJECT

public:
    explicit Worker(DeviceOpener open);

    // A job writes pictures into a pane through Workbench::presenterOf, and a widget draws them.
    // The pane lasts as long as the worker.
    FrameExchange& addPane() { return m_panes.emplace_back(); }

    // Gives the idle jobs another turn. Call it after changing anything that they read.
    void wake() { m_thread->wake(); }
    void noteFrameShown() { ++m_framesShown; }
    // Starts a new thread on the CPU back end, if the GPU has failed.
    void switchToCpu();

    // Empty until started() has been emitted.
    const std::optional<MachineStatus>& machine() const { return m_machine; }
    bool hasLostDevice() const { return m_hasLostDevice; }

signals:
    void started();
    void startFailed(const slicewise::Failure& failure);
    void deviceLost(const slicewise::Failure& failure);
    // The new thread has no jobs. Slots and panes stay valid.
    void switchedToCpu();

private:
    friend class JobSlot;

    void startThread(DeviceOpener open);

    std::optional<MachineStatus> m_machine;
    bool m_hasLostDevice = false;
    int m_slotsMade = 0;
    std::atomic<std::uint64_t> m_framesShown = 0;
    std::deque<FrameExchange> m_panes;
    const Generation m_lifetime{*this};
    std::optional<WorkerThread> m_thread; // Last, so that the thread stops before the panes go.
};

// A place for one job at a time on the worker. The job ends when its slot goes.
class JobSlot {
public:
    // The worker must outlive the slot.
    JobSlot(Worker& worker, JobTurn turn) : m_worker(worker), m_key(turn, worker.m_slotsMade++) { }
    ~JobSlot() { stop(); }
    JobSlot(const JobSlot&) = delete;
    JobSlot& operator=(const JobSlot&) = delete;

    // The new job replaces the slot's last one. Neither call waits for the worker.
    void start(JobRequest request) { m_worker.m_thread->submit(m_key, std::move(request)); }
    void stop() { start({}); }

private:
    Worker& m_worker;
    WorkerThread::SlotKey m_key;
};

} // namespace slicewise
