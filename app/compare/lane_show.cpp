#include "app/compare/lane_show.h"

#include <cmath>

namespace slicewise {

LaneShow::LaneShow(Workbench& bench, const RaceControls& controls, const LanePanes& panes,
                   const Recipe& recipe, const Slices& slices)
    : m_bench(bench), m_controls(controls), m_panes(panes), m_recipe(recipe), m_slices(slices)
{
}

void LaneShow::add(std::size_t lane, const Strategy& strategy)
{
    Shown shown;
    shown.picture = std::make_unique<LanePicture>(m_bench.device, m_recipe, strategy, m_slices);
    shown.isShared = m_bench.sharedWriter && !strategy.readsBack;
    Presenter& presenter = m_bench.presenterOf(*m_panes.at(lane));
    presenter.forgetSizes();
    presenter.setWriter(shown.isShared ? m_bench.sharedWriter : makeHostWriter);
    m_lanes.at(lane) = std::move(shown);
}

void LaneShow::setPace(const Comparison& comparison)
{
    double fastest = INFINITY;
    for (const LaneResult& lane : comparison.lanes) {
        if (lane.runs())
            fastest = std::min(fastest, lane.wall.median);
    }
    if (fastest == 0)
        return;
    // The stated factor changes only when it is well off, so that it does not jitter.
    const double wanted =
        m_controls.isRealTime
            ? 1
            : slowdownFor(fastest / comparison.slices, static_cast<int>(comparison.lanes.size()));
    if (std::abs(wanted - m_slowdown) > 0.2 * wanted)
        m_slowdown = wanted;
    for (std::size_t i = 0; i < comparison.lanes.size(); ++i) {
        if (const LaneResult& lane = comparison.lanes[i]; lane.runs())
            m_lanes[i].slicesPerSecond = comparison.slices / (lane.wall.median * m_slowdown);
        else
            m_lanes[i] = {};
    }
}

bool LaneShow::showFrame()
{
    constexpr std::chrono::microseconds framePeriod(16667);
    const auto now = Clock::now();
    const double seconds = Seconds(now - m_lastFrame.value_or(now)).count();
    m_lastFrame = now;
    m_nextFrame = std::max(m_nextFrame + framePeriod, now);

    for (Shown& lane : m_lanes) {
        // In real time a lap is over within a frame or two, so a reduction is seen finished.
        if (lane.picture && m_slowdown == 1 && m_recipe.reduces())
            lane.picture->finishLap();
        else if (lane.picture)
            lane.picture->advance(seconds * lane.slicesPerSecond);
    }
    followLeader();

    bool hasShown = false;
    std::optional<std::size_t> quickest;
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        const Shown& lane = m_lanes[i];
        if (!lane.picture)
            continue;
        if (lane.picture->hasMoved()) {
            show(i);
            hasShown = true;
        } else if (lane.isShared
                   && (!quickest || lane.slicesPerSecond > m_lanes[*quickest].slicesPerSecond)) {
            quickest = i;
        }
    }
    // A shared texture is cheap to write, so every frame computes one afresh and the frame rate
    // shows what that path sustains.
    if (!hasShown && quickest)
        show(*quickest);
    return hasShown || quickest;
}

bool LaneShow::gather()
{
    followLeader();
    bool hasShown = false;
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        if (m_lanes[i].picture && m_lanes[i].picture->hasMoved()) {
            show(i);
            hasShown = true;
        }
    }
    return hasShown;
}

void LaneShow::followLeader()
{
    const Shown& leader = *std::ranges::max_element(m_lanes, {}, &Shown::slicesPerSecond);
    for (const Shown& lane : m_lanes) {
        if (m_controls.isOnSameSlice && lane.picture && leader.picture)
            lane.picture->catchUpWith(*leader.picture);
    }
}

void LaneShow::show(std::size_t lane)
{
    Shown& shown = m_lanes[lane];
    Presenter& presenter = m_bench.presenterOf(*m_panes[lane]);
    presenter.setCaption({shown.picture->slice(), shown.picture->lap()});
    shown.picture->show(presenter, m_controls.shownLevel);
    shown.displaySeconds.push_back(presenter.lastSeconds());
    if (constexpr std::size_t mostSamples = 31; shown.displaySeconds.size() > mostSamples)
        shown.displaySeconds.pop_front();
}

std::vector<DisplayCost> LaneShow::costs() const
{
    std::vector<DisplayCost> costs;
    costs.reserve(m_lanes.size());
    for (const Shown& lane : m_lanes)
        costs.push_back(
            {estimateMedian({lane.displaySeconds.begin(), lane.displaySeconds.end()}).median,
             lane.isShared});
    return costs;
}

} // namespace slicewise
