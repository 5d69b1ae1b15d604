#include "gpu/lab/sweep.h"

#include "gpu/core/error.h"
#include "gpu/lab/budget.h"
#include "gpu/lab/verdict.h"

#include "gpu/recipe/short_form.h"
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

void requireSweepable(const Recipe& recipe, SweepAxis axis)
{
    for (const auto& [name, array] : recipe.arrays) {
        if (axis == SweepAxis::OutputSize && recipe.reads(name))
            throw UsageError("A sweep over sizes cannot resize the array " + name
                             + ". Sweep over the number of slices instead.");
    }
}

Sweeper::Sweeper(Device& device, const Recipe& recipe, std::vector<Strategy> strategies,
                 const Slices& slices, SweepAxis axis, std::optional<Seconds> budget)
    : m_device(device),
      m_recipe(recipe),
      m_slices(slices),
      m_budget(budget),
      m_positions(positionsOn(axis, slices.count(), device.capabilities().place)),
      m_sweep{axis, std::move(strategies), {}}
{
    requireSweepable(recipe, axis);
}

bool Sweeper::advance()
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
    m_race->advance(m_budget ? commandSlot : slotLength);
    constexpr double leastSeconds = 0.1;
    const bool isOutOfTime =
        m_budget && m_race->hasSamples() && m_race->elapsed() >= m_secondsForPoint;
    if (!isOutOfTime && (!m_race->isComplete() || m_race->elapsed() < leastSeconds))
        return false;
    m_sweep.points.push_back(finishPoint(at));
    m_sweep.isComplete = m_sweep.points.size() == m_positions.size();
    m_race.reset();
    return true;
}

void Sweeper::startPoint(int at)
{
    const bool isBySize = m_sweep.axis == SweepAxis::OutputSize;
    const Recipe recipe = isBySize ? recipeAtSize(at) : m_recipe;
    Slices slices =
        m_slices.part(0, isBySize ? std::min(m_slices.count(), mostSlicesAtEachSize) : at);
    if (m_budget) {
        const auto pointsLeft = static_cast<double>(m_positions.size() - m_sweep.points.size());
        const auto secondsLeft = [this] { return m_budget->count() - secondsSince(m_start); };
        if (isBySize)
            slices = slicesWithin(Seconds(secondsLeft() / (pointsLeft + 1)), m_device, recipe,
                                  m_sweep.strategies, slices);
        m_secondsForPoint = secondsLeft() / pointsLeft;
    }
    m_race.emplace(m_device, recipe, m_sweep.strategies, slices,
                   m_budget ? Venue::Command : Venue::Window);
}

Recipe Sweeper::recipeAtSize(int at) const
{
    int longest = 1;
    for (const Batch& run : m_slices.runs())
        longest = std::max({longest, run.shape().width, run.shape().height});
    const Shape& in = m_slices.head().shape();
    const auto sideFor = [&](int side) { // Three pixels leave something of a valid border.
        return std::max(
            3, static_cast<int>(std::lround(double(at) * side / std::max(in.width, in.height))));
    };
    if (m_slices.isRagged() && !m_recipe.reduces()) // They stay ragged.
        return withResize(m_recipe, double(at) / longest);
    return withResize(m_recipe, Size{sideFor(in.width), sideFor(in.height)});
}

SweepPoint Sweeper::finishPoint(int at) const
{
    const Comparison comparison = m_race->comparison();
    const bool countsSetUp = m_sweep.axis == SweepAxis::SliceCount;
    const Verdict verdict = judge(comparison);
    SweepPoint point{at, {}, countsSetUp ? verdict.winnerOnce : verdict.winner};
    for (const LaneResult& lane : comparison.lanes) {
        const Estimate& time = countsSetUp ? lane.once : lane.wall;
        point.perSlice.push_back({time.median / comparison.slices, time.low / comparison.slices,
                                  time.high / comparison.slices});
    }
    return point;
}

} // namespace slicewise
