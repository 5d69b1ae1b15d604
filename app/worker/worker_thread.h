#pragma once

#include "app/worker/job.h"
#include "gpu/backends/backends.h"
#include "gpu/core/error.h"

#include <condition_variable>
#include <thread>

class QOffscreenSurface;

namespace slicewise {

struct MachineStatus {
    Capabilities device;
    std::string fallbackReason;
    bool isDisplayShared = false;
    std::string displayReason;
    std::string displayDetail;
};

using DeviceOpener = std::function<OpenedDevice()>;

// The one thread that owns the device. It has its own GL context, and advances its jobs in turn.
class WorkerThread {
public:
    // Jobs run in the order of their slots' keys: the turn, and then the slot's number.
    using SlotKey = std::pair<JobTurn, int>;

    // These functions are called on the worker thread, each once at most.
    struct Startup {
        DeviceOpener openDevice;
        std::function<void(const MachineStatus&)> succeeded;
        std::function<void(const std::exception&)> failed;
        std::function<void(const std::exception&)> lostDevice; // Every job has stopped, for good.
    };

    // The count of frames must outlive the thread.
    WorkerThread(const std::atomic<std::uint64_t>& framesShown, Startup startup);
    ~WorkerThread();

    // The request replaces the slot's job. An empty request only ends that job.
    void submit(SlotKey slot, JobRequest request);
    void wake();

private:
    struct Running {
        JobRequest request;
        std::unique_ptr<Job> job;
    };

    void run(const std::stop_token& stop, const Startup& startup);
    void runJobs(const std::stop_token& stop, Workbench& bench, const Startup& startup);
    Progress advanceOne(Running& running, Workbench& bench);

    const std::atomic<std::uint64_t>& m_framesShown;
    std::unique_ptr<QOffscreenSurface> m_surface;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::map<SlotKey, JobRequest> m_requests;
    std::optional<DeviceLost> m_loss; // Only the worker thread touches the loss.
    bool m_isAwake = false;
    std::jthread m_thread; // Last, so that the thread stops before anything that it uses goes.
};

} // namespace slicewise
