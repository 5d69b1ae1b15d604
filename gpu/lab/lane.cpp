#include "gpu/lab/lane.h"

#include "gpu/engine/staged_input.h"

#include <utility>

namespace slicewise {
namespace {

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

// The choice is made once, before anything else of the race takes memory.
Strategy withResidenceChosen(Strategy strategy, Device& device, const Slices& slices)
{
    if (strategy.input == Residence::DeviceIfItFits && device.capabilities().place == Place::Device)
        strategy.input =
            fitsOnDevice(device, slices, strategy.layout) ? Residence::Device : Residence::Host;
    return strategy;
}

} // namespace

Lane::Lane(Device& device, const Recipe& recipe, const Strategy& strategy, const Slices& slices,
           Venue venue)
    : m_meter(device),
      m_recipe(recipe),
      m_strategy(withResidenceChosen(strategy, device, slices)),
      m_slices(slices),
      m_venue(venue)
{
    m_result.strategy = strategy;
}

bool Lane::runSlot(Seconds length, double now)
{
    const auto start = Clock::now();
    const bool readsHostData = !m_loop || (m_loop->place() == Place::Host && !m_strategy.pinned);
    if (readsHostData && m_meter.capabilities().place == Place::Device)
        bringIntoCache(m_slices);
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
    if (!m_loop)
        beginRound();
    do {
        runUntil(deadline, now + secondsSince(start));
    } while (m_loop && Clock::now() < deadline);
    return !m_loop;
}

LaneResult Lane::result() const
{
    LaneResult result = m_result;
    m_samples.summarise(result);
    result.peakBytes = m_meter.peakBytes();
    return result;
}

void Lane::beginRound()
{
    const auto start = Clock::now();
    m_loop = makeLoop(m_meter, m_recipe, m_strategy, m_slices);
    m_chunk = m_loop->prepare();
    m_setUpSeconds = secondsSince(start);
    m_result.setupAllocations = m_meter.takeReading().counts.allocations;
    if (m_round == 0)
        m_result.arrays = m_loop->arrays();
    // Kernels load at their first use, so the first round is not measured.
    m_kind = m_round == 0 ? PassKind::Verify : PassKind::Once;
}

void Lane::endRound()
{
    if (!m_plainPasses.empty())
        m_samples.addWall(estimateMedian(std::exchange(m_plainPasses, {})).median);
    m_plainPassesRun = 0;
    m_plainSeconds = 0;
    m_loop.reset();
    m_meter.takeReading();
    ++m_round;
}

// Stops at the deadline or at the end of the pass.
void Lane::runUntil(Clock::time_point deadline, double now)
{
    NullSink nowhere;
    Sink& sink = m_kind == PassKind::Verify ? static_cast<Sink&>(m_digest) : nowhere;
    // The warm-up has timers so that their events exist before a pass that counts.
    if (m_kind == PassKind::Timed || m_kind == PassKind::WarmUp) {
        m_meter.startTiming();
        deadline = std::min(deadline,
                            Clock::now() + std::chrono::duration_cast<Clock::duration>(slotLength));
    }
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
    if (m_kind != PassKind::Verify)
        m_secondsPerSlice = seconds / (m_position - begin);
    if (m_kind == PassKind::Plain)
        m_samples.addSlot({now, m_secondsPerSlice});
    if (m_position == m_slices.count())
        endPass(now);
}

// A host that does not wait runs ahead of the device, so the clock alone cannot end its slot. And
// the end of a slot empties the queues, which would cost a short one much of its overlap.
void Lane::pushUntil(Clock::time_point start, Clock::time_point deadline, Sink& sink)
{
    const bool runsAhead = !m_strategy.waits;
    const bool overlaps =
        runsAhead && m_strategy.inFlight > 1 && m_loop->place() != m_meter.capabilities().place;
    const double least = overlaps ? std::min(32.0, 0.05 / m_secondsPerSlice) : 0;
    const double most =
        runsAhead ? Seconds(deadline - start).count() / m_secondsPerSlice : m_slices.count();
    // Among slices of different sizes, a slow one is no sign of a stall.
    const bool watchesStalls = m_venue == Venue::Window && !runsAhead && !m_slices.isRagged();
    int pushed = 0;
    auto now = start;
    do {
        const int count = std::min(m_chunk, m_slices.count() - m_position);
        m_loop->push(m_position, count, sink);
        m_position += count;
        pushed += count;
        const auto before = std::exchange(now, Clock::now());
        if (watchesStalls)
            m_pushSeconds.push_back(Seconds(now - before).count());
    } while (m_position < m_slices.count()
             && (pushed < least || (pushed < most && now < deadline)));
}

void Lane::endPass(double now)
{
    Trace trace = std::exchange(m_passTrace, {});
    const double seconds = trace.seconds;
    std::optional<PassKind> next;
    switch (m_kind) {
    case PassKind::Verify:
        m_result.digest = m_digest.text();
        next = PassKind::WarmUp;
        break;
    case PassKind::WarmUp:
        break;
    case PassKind::Once:
        if (!dropsPass(seconds)) {
            m_samples.addSetUp(m_setUpSeconds);
            m_samples.addOnce(m_setUpSeconds + seconds);
        }
        next = PassKind::Plain;
        break;
    case PassKind::Plain:
        if (!dropsPass(seconds))
            m_plainPasses.push_back(seconds);
        ++m_plainPassesRun;
        m_plainSeconds += seconds;
        m_result.counts = m_passCounts;
        if (wantsAnotherPlainPass())
            next = PassKind::Plain;
        else if (m_samples.needsTimedPass() || m_round % 4 == 0)
            next = PassKind::Timed;
        break;
    case PassKind::Timed:
        keepTimedPass(std::move(trace), now);
        break;
    }
    m_position = 0;
    m_passCounts = {};
    m_pushSeconds.clear();
    m_loop->restart();
    if (next)
        m_kind = *next;
    else
        endRound();
}

// Where pass after pass stalls, that is how the machine runs, and some must count.
bool Lane::dropsPass(double seconds)
{
    constexpr std::size_t leastSlices = 8;
    constexpr double mostStalledShare = 0.1;
    // The first slice after a set-up is slow by nature.
    const bool hasStalled = m_pushSeconds.size() >= leastSlices
                            && secondsStalled({m_pushSeconds.begin() + 1, m_pushSeconds.end()})
                                   > mostStalledShare * seconds;
    bool& isDropped = m_wasDropped[static_cast<std::size_t>(m_kind)];
    isDropped = hasStalled && !isDropped;
    m_result.droppedSamples += isDropped;
    return isDropped;
}

// Short passes are repeated. Once a window has its verdict, its frames meet a set-up only seldom.
bool Lane::wantsAnotherPlainPass() const
{
    constexpr int mostShortPasses = 5;
    constexpr double shortSeconds = 0.002;
    constexpr double longestRound = 0.25;
    if (m_venue == Venue::Window && isComplete()
        && m_plainSeconds < std::min(longestRound, 10 * m_setUpSeconds))
        return true;
    return m_plainPassesRun < mostShortPasses && m_plainSeconds < shortSeconds;
}

void Lane::keepTimedPass(Trace trace, double now)
{
    if (dropsPass(trace.seconds))
        return;
    m_samples.addTimed(accountFor(trace.spans, trace.seconds));
    m_nextTrace.offer(std::move(trace), m_pushSeconds);
    // Often enough to be live, and seldom enough to be read.
    if (constexpr double every = 2; !isComplete() || now > m_tracedAt + every) {
        m_result.trace = m_nextTrace.chosen();
        m_tracedAt = now;
        if (isComplete())
            m_nextTrace = {};
    }
}

} // namespace slicewise
