#include "gpu/lab/lane.h"

namespace slicewise {
namespace {

// A live race reports its recent past, so that it follows the machine's load.
constexpr std::size_t mostSamples = 500;

template <class T>
void remember(std::deque<T>& samples, const T& sample)
{
    samples.push_back(sample);
    if (samples.size() > mostSamples)
        samples.pop_front();
}

} // namespace

Lane::Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Batch& slices)
    : m_slices(slices), m_meter(device), m_pipeline(m_meter, recipe, strategy)
{
    const auto start = Clock::now();
    m_chunk = m_pipeline.prepare(slices.shape(), slices.count, slices.first.place);
    m_result.setupSeconds = secondsSince(start);
    m_result.setupAllocations = m_meter.takeReading().counts.allocations;
    m_result.strategy = strategy;
}

void Lane::runSlot(Seconds length, double now)
{
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
    do {
        runUntil(deadline, now);
    } while (Clock::now() < deadline);
}

double Lane::progress() const
{
    return static_cast<double>(m_pass) + static_cast<double>(m_position) / m_slices.count;
}

bool Lane::isComplete() const
{
    return std::ssize(m_walls) >= leastSamples && std::ssize(m_timedPasses) >= leastTimedSamples
           && !m_result.digest.empty();
}

LaneResult Lane::result() const
{
    LaneResult result = m_result;
    result.samples = static_cast<int>(m_walls.size());
    result.wall = estimateMedian({m_walls.begin(), m_walls.end()});
    result.timedSamples = static_cast<int>(m_timedPasses.size());
    const auto medianOf = [this](auto part) {
        std::vector<double> seconds(m_timedPasses.size());
        std::ranges::transform(m_timedPasses, seconds.begin(), part);
        return estimateMedian(std::move(seconds)).median;
    };
    for (const auto& phase : phaseNames.entries)
        result.phases[phase.value] = medianOf([&](const PhaseTimes& t) { return t[phase.value]; });
    if (result.timedSamples > 0)
        result.timerOverhead = medianOf(&PhaseTimes::total) - result.wall.median;
    result.peakBytes = m_meter.peakBytes();
    result.history.assign(m_history.begin(), m_history.end());
    return result;
}

// First figures come early, and from then on every fourth pass has timers.
Lane::PassKind Lane::passKind() const
{
    if (m_pass == 0)
        return PassKind::WarmUp;
    if (m_pass == 3)
        return PassKind::Verify;
    return m_pass % 4 == 2 ? PassKind::Timed : PassKind::Plain;
}

// Stops at the deadline or at the end of the pass.
void Lane::runUntil(Clock::time_point deadline, double now)
{
    const PassKind kind = passKind();
    NullSink nowhere;
    Sink& sink = kind == PassKind::Verify ? static_cast<Sink&>(m_digest) : nowhere;
    // The warm-up has timers so that their events exist before a pass that counts.
    m_meter.setTiming(kind == PassKind::Timed || kind == PassKind::WarmUp);

    const int begin = m_position;
    const auto start = Clock::now();
    do {
        const int count = std::min(m_chunk, m_slices.count - m_position);
        m_pipeline.push(m_slices.part(m_position, count), sink);
        m_position += count;
        if (m_position == m_slices.count)
            m_pipeline.finish(sink);
        m_pipeline.drain();
    } while (m_position < m_slices.count && Clock::now() < deadline);
    const double seconds = secondsSince(start);

    m_passSeconds += seconds;
    m_passReading += m_meter.takeReading();
    if (kind == PassKind::Plain && (m_history.empty() || m_history.back().at < now)) {
        m_history.push_back({now, seconds / (m_position - begin)});
        while (m_history.front().at < now - historySeconds)
            m_history.pop_front();
    }
    if (m_position == m_slices.count)
        endPass();
}

void Lane::endPass()
{
    switch (passKind()) {
    case PassKind::Plain:
        remember(m_walls, m_passSeconds);
        m_result.counts = m_passReading.counts;
        break;
    case PassKind::Timed:
        m_passReading.seconds[Phase::Other] =
            std::max(0.0, m_passSeconds - m_passReading.seconds.total());
        remember(m_timedPasses, m_passReading.seconds);
        break;
    case PassKind::Verify:
        m_result.digest = m_digest.text();
        break;
    case PassKind::WarmUp:
        break;
    }
    ++m_pass;
    m_position = 0;
    m_passSeconds = 0;
    m_passReading = {};
    m_pipeline.restart();
}

} // namespace slicewise
