#pragma once

#include "app/workspace/device_cache.h"
#include "gpu/display/presenter.h"
#include "gpu/lab/comparison.h"

#include <atomic>
#include <functional>

namespace slicewise {

inline constexpr int sourcePane = 0;
inline constexpr int resultPane = 1;
inline constexpr int firstLanePane = 2;
inline constexpr int mostLanes = 4;
inline constexpr int paneCount = firstLanePane + mostLanes;

// What the worker thread lends to its jobs.
struct Workbench {
    Device& device;
    std::vector<std::unique_ptr<Presenter>> presenters; // By pane.
    TextureWriterFactory sharedWriter = nullptr;        // Null where CUDA cannot write textures.
    std::optional<Ceilings> ceilings = {};
    std::optional<DeviceCache> planes = {}; // It outlasts a change of recipe.
};

// What the window can change without replacing a job.
struct Controls {
    std::atomic<bool> isRacing = false;
    std::atomic<bool> isExploring = false;
    std::atomic<bool> isRealTime = false;
    std::atomic<int> slice = 0;
    std::atomic<std::uint64_t> framesShown = 0;
};

enum class Progress {
    Working,
    Idle, // Until the controls change.
};

class Job {
public:
    virtual ~Job() = default;
    // Works for about 5 ms, and leaves the device idle. An export need not, as no race runs beside
    // it.
    virtual Progress step() = 0;
};

enum class JobKind { Picture, Race, Study, Export };
inline constexpr int jobKindCount = 4;

// An empty one only stops the job of its kind.
struct JobRequest {
    std::function<std::unique_ptr<Job>(Workbench&)> make;
    std::function<void(const std::exception&)> failed; // On the worker thread. The job is gone.
};

} // namespace slicewise
