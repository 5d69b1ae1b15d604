#include "gpu/lab/race.h"

#include "gpu/core/error.h"
#include "gpu/core/plan.h"
#include "gpu/lab/race_memory.h"

namespace slicewise {
namespace {

// Throws UsageError if the recipe cannot be applied to them.
std::uint64_t workBytesOf(const Recipe& recipe, const Slices& slices)
{
    const Plan first = plan(recipe, slices.head().shape());
    std::uint64_t bytes = recipe.reduces() ? first.outputBytes() : 0;
    for (const Batch& run : slices.runs()) {
        const Plan own = plan(recipe, run.shape());
        requireReducible(first, own);
        bytes += (run.shape().bytes() + (recipe.reduces() ? 0 : own.outputBytes())) * run.count;
    }
    return bytes;
}

} // namespace

Race::Race(Device& device, const Recipe& recipe, std::span<const Strategy> strategies,
           const Slices& slices, Stalls stalls)
    : m_device(device.capabilities()),
      m_slices(slices.count()),
      m_workBytes(workBytesOf(recipe, slices))
{
    const std::vector<Batch> runs = slices.runs();
    const Batch& largest =
        *std::ranges::max_element(runs, {}, [](const Batch& run) { return run.shape().bytes(); });
    const auto problems =
        whyLanesCannotRun(device, recipe, strategies, largest.shape(), largest.count);
    for (const Strategy& strategy : strategies) {
        Entry& entry = m_entries.emplace_back(Entry{strategy});
        entry.problem = problems[m_entries.size() - 1];
        try {
            if (entry.problem.empty())
                entry.lane = std::make_unique<Lane>(device, recipe, strategy, slices, stalls);
        } catch (const OutOfMemory& error) {
            entry.problem = error.what();
        }
    }
    requireOneLane();
    m_lastStepEnd = Clock::now();
}

void Race::step(Seconds length)
{
    constexpr double longestGap = 0.1; // A longer one was a pause, and the clock skips it.
    m_elapsed += std::min(secondsSince(m_lastStepEnd), longestGap);
    const auto start = Clock::now();
    Entry& entry = nextEntry();
    try {
        entry.lane->runSlot(length, m_elapsed);
    } catch (const OutOfMemory& error) {
        retire(&entry - m_entries.data(), error.what());
    }
    m_lastStepEnd = Clock::now();
    m_elapsed += Seconds(m_lastStepEnd - start).count();
    entry.ranAt = m_elapsed;
}

void Race::retire(std::size_t lane, const std::string& problem)
{
    m_entries[lane].lane.reset();
    m_entries[lane].problem = problem;
    requireOneLane();
}

// Until there is a verdict the lane that is furthest behind goes next, but none waits long.
Race::Entry& Race::nextEntry()
{
    const auto leastBy = [this](auto measure) -> Entry& {
        return *std::ranges::min_element(m_entries, {}, [&](const Entry& entry) {
            return entry.lane ? measure(entry) : std::numeric_limits<double>::infinity();
        });
    };
    constexpr double longestWait = 0.1;
    Entry& waiting = leastBy([](const Entry& entry) { return entry.ranAt; });
    if (isComplete() || m_elapsed > waiting.ranAt + longestWait)
        return waiting;
    return leastBy([](const Entry& entry) { return entry.lane->progress(); });
}

void Race::requireOneLane() const
{
    if (std::ranges::none_of(m_entries, [](const Entry& entry) { return entry.lane != nullptr; })) {
        const Entry& first = m_entries.at(0);
        throw DeviceError("The strategy " + first.strategy.name + " cannot run here. "
                          + first.problem);
    }
}

bool Race::isComplete() const
{
    return std::ranges::all_of(
        m_entries, [](const Entry& entry) { return !entry.lane || entry.lane->isComplete(); });
}

Comparison Race::comparison() const
{
    Comparison comparison;
    comparison.backend = m_device.backend;
    comparison.device = m_device.name;
    comparison.slices = comparison.slicesInStack = m_slices;
    comparison.workBytes = m_workBytes;
    comparison.elapsed = m_elapsed;
    for (const Entry& entry : m_entries) {
        LaneResult& result =
            comparison.lanes.emplace_back(entry.lane ? entry.lane->result() : LaneResult());
        result.strategy = entry.strategy;
        result.problem = entry.problem;
    }
    return comparison;
}

} // namespace slicewise
