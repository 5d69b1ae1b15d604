#pragma once

#include "gpu/display/presenter.h"
#include "gpu/lab/comparison.h"

#include <atomic>
#include <functional>
#include <map>

namespace slicewise {

// What the worker thread lends to its jobs.
struct Workbench {
    // A pane's presenter outlasts the jobs, so a new job finds the pane's textures in place.
    Presenter& presenterOf(FrameExchange& pane)
    {
        return presenters.try_emplace(&pane, pane, usualWriter).first->second;
    }

    Device& device;
    const std::atomic<std::uint64_t>& framesShown; // How often a picture has reached the screen.
    TextureWriterFactory usualWriter = makeHostWriter;
    TextureWriterFactory sharedWriter = nullptr; // Null where CUDA cannot write textures.
    std::optional<Ceilings> ceilings = {}; // The device's limits, once a job has measured them.
    std::map<const FrameExchange*, Presenter> presenters = {};
};

enum class Progress {
    Working,
    Idle, // The job has nothing to do until the worker is woken.
};

class Job {
public:
    virtual ~Job() = default;
    // Works for about 5 ms, and leaves the device idle so that the work is in no lane's time. An
    // export may leave the device busy, as no race runs beside an export.
    virtual Progress advance() = 0;
};

// Both functions are called on the worker thread. A job may outlive whoever asked for it, so it
// shares its state through shared_ptr and reports through a Generation.
struct JobRequest {
    std::function<std::unique_ptr<Job>(Workbench&)> make;
    std::function<void(const std::exception&)> failed; // The job is gone by then.
    // The worker reports a lost device once, for all jobs. A job that somebody waits for names a
    // sentence here, and then fails with that sentence as well.
    std::string messageIfDeviceIsLost = {};
};

// When a job is made and run within each round of the worker. Jobs of the same turn run in the
// order in which their slots were made.
enum class JobTurn {
    Early,  // Pictures that the user is waiting for.
    Middle, // Measurements.
    Late,   // Work in bulk.
};

} // namespace slicewise
