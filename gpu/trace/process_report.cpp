#include "gpu/trace/process_report.h"

#include "gpu/trace/advice.h"
#include "gpu/trace/loop.h"

#include <algorithm>
#include <array>

namespace slicewise::watch {
namespace {

enum Track { Host, Kernels, Uploads, Downloads };
constexpr std::array trackNames{"host", "GPU", "GPU uploads", "GPU downloads"};

// Spans that overlap, from several threads or streams, get rows of their own while there are any.
void addTrack(Trace& trace, const char* name, std::vector<Span> spans)
{
    constexpr std::size_t mostRows = 3;
    const std::size_t firstRow = trace.rowNames.size();
    std::vector<double> ends;
    std::ranges::stable_sort(spans, {}, &Span::start);
    for (Span span : spans) {
        auto row = std::ranges::find_if(ends, [&](double end) { return end <= span.start; });
        if (row == ends.end() && ends.size() < mostRows) {
            row = ends.insert(row, 0);
            trace.rowNames.emplace_back(name);
        } else if (row == ends.end()) {
            row = std::ranges::min_element(ends);
        }
        span.start = std::max(span.start, *row);
        span.row = static_cast<int>(firstRow + (row - ends.begin()));
        if (span.end > span.start) {
            *row = span.end;
            trace.spans.push_back(span);
        }
    }
}

std::string labelOf(const Origin& origin)
{
    const std::string& what = !origin.kernel.empty()    ? origin.kernel
                              : !origin.library.empty() ? origin.library
                                                        : origin.api;
    return origin.places.empty() ? what : what + ", " + shortPlaceText(origin.places.front());
}

Trace traceOf(const ProcessSummary& process)
{
    const auto timeOf = [&](Nanoseconds time) {
        return inSeconds(std::max<Nanoseconds>(0, time - *process.start));
    };
    Trace trace{{}, timeOf(process.end)};
    trace.labels.resize(process.origins.size());
    std::array<std::vector<Span>, trackNames.size()> tracks;
    double reached = 0;
    for (const auto& [event, followsGap] : process.events) {
        const Call& call = event.call;
        Span span{timeOf(call.start), timeOf(call.end), call.bytes, 1, phaseOf(event)};
        span.label = static_cast<int>(call.site);
        if (trace.labels[call.site].empty())
            trace.labels[call.site] = labelOf(process.origins[call.site]);
        if (followsGap && span.start > reached)
            trace.gaps.push_back({reached, span.start});
        reached = std::max(reached, span.end);
        tracks[Host].push_back(span);
        if (event.work) {
            span.start = timeOf(event.work->start);
            span.end = timeOf(event.work->end);
            tracks[event.is(WorkKind::Upload)     ? Uploads
                   : event.is(WorkKind::Download) ? Downloads
                                                  : Kernels]
                .push_back(span);
        }
    }
    for (std::size_t track = 0; track < tracks.size(); ++track)
        addTrack(trace, trackNames[track], std::move(tracks[track]));
    return trace;
}

// A few iterations before the last that was kept, so that the view is full.
double lateIterationOf(const ProcessSummary& process, const Loop& loop)
{
    constexpr int iterationsBack = 5;
    Nanoseconds start = *process.start;
    int found = 0;
    for (std::size_t i = process.events.size(); i-- > 0;) {
        const Excerpts::Kept& kept = process.events[i];
        if (std::ranges::count(loop.sites, kept.event.call.site) > 0) {
            start = kept.event.call.start;
            ++found;
        }
        if (found == iterationsBack || (found > 0 && kept.followsGap))
            break;
    }
    return inSeconds(std::max<Nanoseconds>(0, start - *process.start));
}

} // namespace

ProcessReport reportOn(const ProcessSummary& process)
{
    const Loop loop = findLoop(process);
    ProcessReport report{process.name,
                         loop.iterations,
                         loop.secondsEach(),
                         lateIterationOf(process, loop),
                         inSeconds(process.history.binLength()),
                         {},
                         std::make_shared<const Trace>(traceOf(process))};
    for (const History::Bin& bin : process.history.bins()) {
        const std::size_t index = report.bins.size();
        const double length =
            std::min(report.binSeconds,
                     report.trace->seconds - static_cast<double>(index) * report.binSeconds);
        PhaseTimes seconds = bin.seconds;
        seconds[Phase::Other] = std::max(0.0, length - seconds.total());
        report.bins.push_back(
            {seconds, bin.mostBytes, loop.iterations > 0 ? loop.iterationsInBin[index] : 0});
    }
    return report;
}

} // namespace slicewise::watch
