#include "gpu/lab/lane.h"

#include <utility>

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

// A stall mostly falls between the timed spans. What that cannot explain is spread over them.
Account withoutStalls(Account account, double stalled)
{
    const double between = std::min(stalled, account.phases[Phase::Other]);
    account.phases[Phase::Other] -= between;
    const double factor = stalled > between
                              ? 1 - (stalled - between) / (account.phases.total() - account.overlap)
                              : 1;
    for (const auto& phase : phaseNames.entries)
        account.phases[phase.value] *= factor;
    account.overlap *= factor;
    return account;
}

// The processor does the first half of an upload from ordinary memory. A loop alone would find a
// small stack still in its cache, from which other lanes and the window have since pushed it.
void bringIntoCache(const Slices& slices)
{
    constexpr std::size_t smallStack = 16 << 20;
    constexpr std::size_t cacheLine = 64;
    const std::vector<Batch> runs = slices.runs();
    std::size_t total = 0;
    for (const Batch& run : runs)
        total += run.shape().bytes() * run.count;
    [[maybe_unused]] volatile unsigned char read = 0;
    for (const Batch& run : runs) {
        for (int i = 0; i < run.count && total <= smallStack; ++i) {
            const auto* plane = run[i].row<unsigned char>(0);
            for (std::size_t at = 0; at < run.first.pitch * run.shape().height; at += cacheLine)
                read = plane[at];
        }
    }
}

// Kernels load at their first use, and whichever lane came first would pay for it.
void loadKernels(Device& device, const Recipe& recipe, const Strategy& strategy,
                 const Slices& slices)
{
    const auto loop = makeLoop(device, recipe, strategy, slices.part(0, 1));
    NullSink nowhere;
    loop->push(0, 1, nowhere);
    loop->drain();
}

} // namespace

Lane::Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Slices& slices,
           Stalls stalls)
    : m_meter(device),
      m_slices(slices),
      // Among slices of different sizes, a slow one is no sign of a stall.
      m_watchesStalls(stalls == Stalls::LeftOut && strategy.waits && !slices.isRagged())
{
    loadKernels(device, recipe, strategy, slices);
    const auto start = Clock::now();
    m_loop = makeLoop(m_meter, recipe, strategy, slices);
    m_chunk = m_loop->prepare();
    m_result.setupSeconds = secondsSince(start);
    m_result.setupAllocations = m_meter.takeReading().counts.allocations;
    m_result.strategy = strategy;
    m_result.arrays = m_loop->arrays();
}

// A fast lane stops early, so that its samples come from many moments. Nine passes put each kind
// of pass first in turn.
void Lane::runSlot(Seconds length, double now)
{
    if (m_loop->place() != m_meter.capabilities().place && !m_result.strategy.pinned)
        bringIntoCache(m_slices);
    const long lastPass = m_pass + 9;
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
    do {
        runUntil(deadline, now);
    } while (Clock::now() < deadline && m_pass < lastPass);
}

double Lane::progress() const
{
    return static_cast<double>(m_pass) + static_cast<double>(m_position) / m_slices.count();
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
        result.phases[phase.value] =
            medianOf([&](const Account& a) { return a.phases[phase.value]; });
    result.overlap = medianOf(&Account::overlap);
    if (result.timedSamples > 0)
        result.timerOverhead =
            medianOf([](const Account& a) { return a.phases.total() - a.overlap; })
            - result.wall.median;
    // Against the plain passes, so that the timers' own cost is in no phase.
    if (result.samples > 0) {
        result.phases[Phase::Other] = 0;
        result.phases[Phase::Other] =
            std::max(0.0, result.wall.median - result.phases.total() + result.overlap);
    }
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
    if (kind == PassKind::Timed || kind == PassKind::WarmUp)
        m_meter.startTiming();
    if (m_position == 0)
        m_passTrace.bytesAtStart = m_meter.liveBytes();

    const int begin = m_position;
    const auto start = Clock::now();
    pushUntil(start, deadline, sink);
    if (m_position == m_slices.count())
        m_loop->finish(sink);
    m_loop->drain();
    const double seconds = secondsSince(start);

    Reading reading = m_meter.takeReading();
    m_passCounts += reading.counts;
    appendSlot(m_passTrace, reading.spans, seconds);
    if (kind != PassKind::Verify)
        m_secondsPerSlice = seconds / (m_position - begin);
    if (kind == PassKind::Plain && (m_history.empty() || m_history.back().at < now)) {
        m_history.push_back({now, m_secondsPerSlice});
        while (m_history.front().at < now - historySeconds)
            m_history.pop_front();
    }
    if (m_position == m_slices.count())
        endPass(now);
}

// A host that does not wait runs ahead of the device, so the clock alone cannot end its slot. And
// the end of a slot empties the queues, which would cost a short one much of its overlap.
void Lane::pushUntil(Clock::time_point start, Clock::time_point deadline, Sink& sink)
{
    const bool runsAhead = !m_result.strategy.waits;
    const bool overlaps = runsAhead && m_result.strategy.inFlight > 1
                          && m_loop->place() != m_meter.capabilities().place;
    const double least = overlaps ? std::min(32.0, 0.05 / m_secondsPerSlice) : 0;
    const double most =
        runsAhead ? Seconds(deadline - start).count() / m_secondsPerSlice : m_slices.count();
    int pushed = 0;
    auto now = start;
    do {
        const int count = std::min(m_chunk, m_slices.count() - m_position);
        m_loop->push(m_position, count, sink);
        m_position += count;
        pushed += count;
        const auto before = std::exchange(now, Clock::now());
        if (m_watchesStalls)
            m_pushSeconds.push_back(Seconds(now - before).count());
    } while (m_position < m_slices.count()
             && (pushed < least || (pushed < most && now < deadline)));
}

void Lane::endPass(double now)
{
    Trace trace = std::exchange(m_passTrace, {});
    const std::vector<double> pieces = std::exchange(m_pushSeconds, {});
    const double stalled = secondsStalled(pieces);
    switch (passKind()) {
    case PassKind::Plain:
        remember(m_walls, trace.seconds - stalled);
        m_result.counts = m_passCounts;
        break;
    case PassKind::Timed:
        remember(m_timedPasses, withoutStalls(accountFor(trace.spans, trace.seconds), stalled));
        m_nextTrace.offer(std::move(trace), pieces);
        // Often enough to be live, and seldom enough to be read.
        if (constexpr double every = 2; !isComplete() || now > m_tracedAt + every) {
            m_result.trace = m_nextTrace.chosen();
            m_tracedAt = now;
            if (isComplete())
                m_nextTrace = {};
        }
        break;
    case PassKind::Verify:
        m_result.digest = m_digest.text();
        break;
    case PassKind::WarmUp:
        break;
    }
    ++m_pass;
    m_position = 0;
    m_passCounts = {};
    m_loop->restart();
}

} // namespace slicewise
