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

// The one thread that owns the device. It has its own GL context, and steps its jobs in turn.
class Worker {
public:
    // These are called on the worker thread, each once at most.
    struct Startup {
        std::function<OpenedDevice()> openDevice;
        std::function<void(const MachineStatus&)> succeeded;
        std::function<void(const std::exception&)> failed;
        std::function<void(const std::exception&)> lostDevice; // Every job has stopped, for good.
    };

    // The panes must outlive the worker.
    Worker(std::span<FrameExchange, paneCount> panes, Startup startup);
    ~Worker();

    // The newest job of a kind replaces any other.
    void submit(JobKind kind, JobRequest request);

    // Call after changing the controls.
    void wake();

private:
    struct Running {
        JobRequest request;
        std::unique_ptr<Job> job;
    };

    void run(const std::stop_token& stop, std::span<FrameExchange> panes, const Startup& startup);
    void stepJobs(const std::stop_token& stop, Workbench& bench, const Startup& startup);
    Progress stepOne(Running& running, Workbench& bench, JobKind kind);

    std::unique_ptr<QOffscreenSurface> m_surface;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::array<std::optional<JobRequest>, jobKindCount> m_requests;
    std::optional<DeviceLost> m_loss; // Only the thread touches it.
    bool m_isAwake = false;
    std::jthread m_thread; // Last, so that it stops before anything that it uses goes.
};

} // namespace slicewise
