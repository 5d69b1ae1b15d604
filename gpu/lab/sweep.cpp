#include "gpu/lab/sweep.h"

#include "gpu/core/error.h"
#include "gpu/lab/verdict.h"

#include <cmath>

namespace slicewise {
namespace {

constexpr int mostSlicesAtEachSize = 32;

std::vector<int> positionsOn(SweepAxis axis, int slices, Place place)
{
    std::vector<int> positions;
    if (axis == SweepAxis::OutputSize) {
        for (int side = 32; side <= (place == Place::Device ? 4096 : 2048); side *= 2)
            positions.push_back(side);
        return positions;
    }
    const int factor = slices > 64 ? 4 : 2;
    for (long count = 1; count < slices; count *= factor)
        positions.push_back(static_cast<int>(count));
    positions.push_back(slices);
    return positions;
}

} // namespace

Sweeper::Sweeper(Device& device, const Recipe& recipe, std::vector<Strategy> strategies,
                 const Slices& slices, SweepAxis axis, Stalls stalls)
    : m_device(device),
      m_recipe(recipe),
      m_slices(slices),
      m_stalls(stalls),
      m_positions(positionsOn(axis, slices.count(), device.capabilities().place)),
      m_sweep{axis, std::move(strategies), {}}
{
}

bool Sweeper::step()
{
    const int at = m_positions.at(m_sweep.points.size());
    try {
        if (!m_race)
            startPoint(at);
    } catch (const UsageError&) { // A valid border leaves nothing of so small a plane.
        m_positions.erase(m_positions.begin() + std::ssize(m_sweep.points));
        m_sweep.isComplete = m_sweep.points.size() == m_positions.size();
        return m_sweep.isComplete;
    }
    m_race->step();
    if (constexpr double leastSeconds = 0.1;
        !m_race->isComplete() || m_race->elapsed() < leastSeconds)
        return false;
    m_sweep.points.push_back(finishPoint(at));
    m_sweep.isComplete = m_sweep.points.size() == m_positions.size();
    m_race.reset();
    return true;
}

void Sweeper::startPoint(int at)
{
    if (m_sweep.axis == SweepAxis::SliceCount) {
        m_race.emplace(m_device, m_recipe, m_sweep.strategies, m_slices.part(0, at), m_stalls);
        return;
    }
    int longest = 1;
    for (const Batch& run : m_slices.runs())
        longest = std::max({longest, run.shape().width, run.shape().height});
    const Shape& in = m_slices.head().shape();
    const auto sideFor = [&](int side) { // Three pixels leave something of a valid border.
        return std::max(
            3, static_cast<int>(std::lround(double(at) * side / std::max(in.width, in.height))));
    };
    Recipe recipe = m_recipe;
    recipe.resize = Size{sideFor(in.width), sideFor(in.height)};
    if (m_slices.isRagged() && !recipe.reduces()) // They stay ragged.
        recipe.resize = Scale{double(at) / longest};
    m_race.emplace(m_device, recipe, m_sweep.strategies,
                   m_slices.part(0, std::min(m_slices.count(), mostSlicesAtEachSize)), m_stalls);
}

SweepPoint Sweeper::finishPoint(int at) const
{
    Comparison comparison = m_race->comparison();
    SweepPoint point{at, {}, {}};
    for (LaneResult& lane : comparison.lanes) {
        const double setUp = m_sweep.axis == SweepAxis::SliceCount ? lane.setupSeconds : 0;
        for (double* seconds : {&lane.wall.median, &lane.wall.low, &lane.wall.high})
            *seconds = (*seconds + setUp) / comparison.slices;
        point.perSlice.push_back(lane.wall);
    }
    point.winner = judge(comparison).winner;
    return point;
}

} // namespace slicewise
