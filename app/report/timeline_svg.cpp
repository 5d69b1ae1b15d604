#include "app/report/timeline_svg.h"

#include "app/report/figures.h"
#include "app/report/html_text.h"

#include <fmt/format.h>

#include <map>

namespace slicewise {
namespace {

constexpr double plotLeft = 240;
constexpr double plotWidth = 700;
constexpr int rowHeight = 18;

// Spans of less than a pixel are joined, so that the page stays small.
std::string barsOf(const std::vector<Span>& spans, double seconds, int top)
{
    std::string svg;
    double reached = -1;
    for (const Span& span : spans) {
        const double left = plotWidth * span.start / seconds;
        const double right = plotWidth * std::min(span.end, seconds) / seconds;
        if (right < reached + 0.5)
            continue;
        reached = right;
        svg += fmt::format(
            R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="#{:06X}"><title>{}: {}</title></rect>)",
            plotLeft + left, top, std::max(right - left, 0.5), rowHeight - 4, phaseRgb(span.phase),
            spanName(span), durationText(span.end - span.start));
    }
    return svg;
}

} // namespace

std::string timelineSvg(const Comparison& comparison)
{
    constexpr double slicesShown = 3; // Of the slowest lane.
    double seconds = 0;
    for (const LaneResult& lane : comparison.everyStrategy()) {
        if (lane.trace)
            seconds = std::max(seconds, lane.trace->seconds
                                            * std::min(1.0, slicesShown / comparison.slices));
    }
    if (seconds <= 0)
        return {};
    std::string svg;
    int top = 0;
    for (const LaneResult& lane : comparison.everyStrategy()) {
        if (!lane.trace)
            continue;
        std::map<int, std::vector<Span>> rows;
        for (const Span& span : lane.trace->spans) {
            if (span.start < seconds)
                rows[span.row].push_back(span);
        }
        svg += fmt::format(R"(<text y="{}" class="name">{}</text>)", top + 11,
                           htmlText(lane.strategy.name));
        top += lane.strategy.name.size() > 18 ? rowHeight : 0;
        for (const auto& [row, spans] : rows) {
            svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", plotLeft - 8,
                               top + 11, rowName(row, comparison.backend != "cpu"));
            svg += barsOf(spans, seconds, top) + '\n';
            top += rowHeight;
        }
        top += rowHeight / 2;
    }
    svg += fmt::format(
        R"(<text x="{}" y="{}">0</text><text x="{}" y="{}" text-anchor="end">{}</text>)", plotLeft,
        top + 8, plotLeft + plotWidth, top + 8, durationText(seconds));
    return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="Timeline">{}</svg>)",
                       plotLeft + plotWidth, top + 12, svg);
}

} // namespace slicewise
