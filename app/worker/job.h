#pragma once

#include "gpu/display/presenter.h"
#include "gpu/lab/comparison.h"

#include <atomic>
#include <functional>

namespace slicewise {

// Explore's panes, by side.
constexpr int layerPane(int side)
{
    return side;
}

constexpr int xzPane(int side)
{
    return 2 + side;
}

constexpr int yzPane(int side)
{
    return 4 + side;
}

inline constexpr int firstLanePane = 6;
inline constexpr int mostLanes = 4;
inline constexpr int paneCount = firstLanePane + mostLanes;

// What the worker thread lends to its jobs.
struct Workbench {
    Device& device;
    std::vector<std::unique_ptr<Presenter>> presenters; // By pane.
    TextureWriterFactory sharedWriter = nullptr;        // Null where CUDA cannot write textures.
    std::optional<Ceilings> ceilings = {};
};

// What the window can change without replacing a job.
struct Controls {
    std::atomic<bool> isRacing = false;
    std::atomic<bool> isExploring = false;
    std::atomic<bool> isRealTime = false;
    std::atomic<bool> isOnSameSlice = false;
    std::atomic<int> shownLevel = 0; // Of a pyramid.
    std::atomic<std::uint64_t> framesShown = 0;
};

enum class Progress {
    Working,
    Idle, // Until the controls change.
};

class Job {
public:
    virtual ~Job() = default;
    // Works for about 5 ms, and leaves the device idle so that it is in no lane's time. An export
    // need not, as no race runs beside it.
    virtual Progress advance() = 0;
};

enum class JobKind { Picture, Race, Study, Export };
inline constexpr int jobKindCount = 4;

// An empty one only stops the job of its kind.
struct JobRequest {
    std::function<std::unique_ptr<Job>(Workbench&)> make;
    std::function<void(const std::exception&)> failed; // On the worker thread. The job is gone.
};

} // namespace slicewise
