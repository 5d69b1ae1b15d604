#include "gpu/lab/trace.h"

#include "gpu/lab/statistics.h"

#include <algorithm>

namespace slicewise {
namespace {

bool isMemory(const Span& span)
{
    return span.phase == Phase::Allocate || span.phase == Phase::Free;
}

} // namespace

void appendSlot(Trace& trace, std::span<const Span> spans, double seconds)
{
    // The two clocks are matched only roughly, but the device's work lies within the slot.
    double first = seconds;
    double last = 0;
    for (const Span& span : spans) {
        first = span.row > 0 ? std::min(first, span.start) : first;
        last = span.row > 0 ? std::max(last, span.end) : last;
    }
    const double correction = std::max(-first, std::min(0.0, seconds - last));
    for (Span span : spans) {
        const double shift = trace.seconds + (span.row > 0 ? correction : 0);
        span.start += shift;
        span.end += shift;
        trace.spans.push_back(span);
    }
    trace.seconds += seconds;
}

void TraceChoice::offer(Trace trace, const std::vector<double>& pieces)
{
    constexpr std::size_t firstSlices = 8;
    const double stalled = secondsStalled(pieces, firstSlices);
    if (stalled > m_leastStalled)
        return;
    if (trace.spans.size() > Trace::mostSpans) {
        trace.seconds = trace.spans[Trace::mostSpans].start;
        trace.spans.resize(Trace::mostSpans);
    }
    m_chosen = std::make_shared<const Trace>(std::move(trace));
    m_leastStalled = stalled;
}

Account accountFor(std::span<const Span> spans, double seconds)
{
    Account account;
    std::vector<std::pair<double, double>> busy;
    for (const Span& span : spans) {
        if (span.phase != Phase::Other && (span.row > 0 || isMemory(span))) {
            account.phases[span.phase] += span.end - span.start;
            busy.emplace_back(span.start, span.end);
        }
    }
    std::ranges::sort(busy);
    double reached = busy.empty() ? 0 : busy.front().first;
    for (const auto& [start, end] : busy) {
        account.overlap += std::max(0.0, std::min(end, reached) - start);
        reached = std::max(reached, end);
    }
    account.phases[Phase::Other] =
        std::max(0.0, seconds - account.phases.total() + account.overlap);
    return account;
}

std::vector<MemoryChange> memoryOverTime(const Trace& trace)
{
    std::vector<MemoryChange> changes{{0, trace.bytesAtStart}};
    for (const Span& span : trace.spans) {
        const std::uint64_t before = changes.back().bytes;
        if (isMemory(span))
            changes.push_back({span.end, span.phase == Phase::Allocate
                                             ? before + span.bytes
                                             : before - std::min(before, span.bytes)});
    }
    return changes;
}

std::string rowName(int row, bool isGpu)
{
    if (row == 0)
        return "host";
    return std::string(isGpu ? "GPU" : "CPU")
           + (row == 1   ? ""
              : row == 2 ? " uploads"
                         : " downloads");
}

std::string spanName(const Span& span)
{
    if (span.phase == Phase::Other)
        return span.row == 0 ? "wait" : "graph with copies";
    if (span.row > 0 || isMemory(span))
        return phaseNames.nameOf(span.phase);
    return span.phase == Phase::Compute ? "launch" : phaseNames.nameOf(span.phase) + " call";
}

} // namespace slicewise
