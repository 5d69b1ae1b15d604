#include "ui/plots/timeline_layout.h"

#include <algorithm>

namespace slicewise {

TimelineRow::TimelineRow(const Trace& trace, int row, const std::set<int>* labels) : m_before(1)
{
    std::ranges::copy_if(trace.spans, std::back_inserter(m_spans), [&](const Span& span) {
        return span.row == row && (!labels || labels->contains(span.label));
    });
    for (const Span& span : m_spans) {
        Totals totals = m_before.back();
        totals.seconds[span.phase] += span.end - span.start;
        totals.bytes += span.bytes;
        m_before.push_back(totals);
    }
}

std::vector<Bar> TimelineRow::layOut(const TimeAxis& axis) const
{
    constexpr double foldPixels = 3; // A narrower bar is hard to see and harder to point at.
    const double foldSeconds = foldPixels * axis.length / axis.width;
    const auto firstEndingAfter = [&](auto from, double time) {
        return std::partition_point(from, m_spans.end(),
                                    [time](const Span& span) { return span.end <= time; });
    };
    std::vector<Bar> bars;
    auto span = firstEndingAfter(m_spans.begin(), axis.start);
    while (span != m_spans.end() && span->start < axis.start + axis.length) {
        const auto next = firstEndingAfter(span + 1, span->start + foldSeconds);
        const Totals& before = m_before[span - m_spans.begin()];
        const Totals& after = m_before[next - m_spans.begin()];
        Bar bar{axis.toPixel(span->start),
                axis.toPixel((next - 1)->end),
                &*span,
                static_cast<int>(next - span),
                {},
                after.bytes - before.bytes};
        for (const auto& phase : phaseNames.entries)
            bar.seconds[phase.value] = after.seconds[phase.value] - before.seconds[phase.value];
        bars.push_back(bar);
        span = next;
    }
    return bars;
}

} // namespace slicewise
