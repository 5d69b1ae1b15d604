#pragma once

#include "app/compare/race_controls.h"
#include "app/worker/job.h"
#include "gpu/lab/comparison.h"
#include "gpu/lab/lane_picture.h"

#include <deque>

namespace slicewise {

// What it costs to get a lane's finished result into a texture. It is in no lane's time.
struct DisplayCost {
    double seconds = 0; // For one frame.
    bool isShared = false;
};

// The lanes' pictures, each moving at its lane's rate divided by one factor.
class LaneShow {
public:
    // The controls and the slices must outlive the show.
    LaneShow(Workbench& bench, const RaceControls& controls, const LanePanes& panes,
             const Recipe& recipe, const Slices& slices);

    void add(std::size_t lane, const Strategy& strategy);
    void setPace(const Comparison& comparison);
    void pause() { m_lastFrame.reset(); }

    Clock::time_point nextFrame() const { return m_nextFrame; }
    void delayNextFrame(Clock::time_point until) { m_nextFrame = std::max(m_nextFrame, until); }

    // Returns true if there is a new picture.
    bool showFrame();

    // For a paused race: puts the lanes on one slice if they should be. True if any has moved.
    bool gather();

    double slowdown() const { return m_slowdown; } // 0 until the pictures move.
    std::vector<DisplayCost> costs() const;

private:
    struct Shown {
        std::unique_ptr<LanePicture> picture;
        bool isShared = false;
        double slicesPerSecond = 0;
        std::deque<double> displaySeconds;
    };

    void followLeader();
    void show(std::size_t lane);

    Workbench& m_bench;
    const RaceControls& m_controls;
    LanePanes m_panes;
    Recipe m_recipe;
    Slices m_slices;
    std::array<Shown, mostLanes> m_lanes;
    double m_slowdown = 0;
    std::optional<Clock::time_point> m_lastFrame;
    Clock::time_point m_nextFrame;
};

} // namespace slicewise
