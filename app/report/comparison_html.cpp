#include "app/report/comparison_report.h"

#include "app/report/figures.h"
#include "app/report/html_text.h"
#include "app/report/timeline_svg.h"
#include "gpu/lab/verdict.h"

#include <fmt/format.h>

namespace slicewise {
namespace {

constexpr std::string_view pageStyle = R"(
:root { color-scheme: light dark; --quiet: #6b7380; --line: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
body { max-width: 940px; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.5em; line-height: 1.25; }
h2 { font-size: 1.1em; margin: 1.8em 0 0.5em; }
table { border-collapse: collapse; width: 100%; margin-bottom: 1.2em; }
td { font-variant-numeric: tabular-nums; }
th, td { padding: 0.2em 0.6em; text-align: right; white-space: nowrap; }
tr > :first-child, .facts td { text-align: left; padding-left: 0; }
.facts td { white-space: normal; width: 100%; }
.figures { overflow-x: auto; }
.figures tr { border-bottom: 1px solid var(--line); }
.track { width: 55%; }
.track span { float: left; height: 1em; background: #0072B2; }
.track .set-up { background: #9fc9e2; }
.key { display: inline-block; width: 0.8em; height: 0.8em; margin: 0 0.3em 0 0.8em; }
.quiet { color: var(--quiet); }
svg text { font-size: 12px; fill: var(--quiet); }
svg .name { font-weight: 600; fill: currentColor; }
pre { white-space: pre-wrap; background: #8882; padding: 0.8em; border-radius: 4px; }
@media (prefers-color-scheme: dark) { :root { --quiet: #9aa3b0; } }
)";

std::string paragraph(const std::string& text, const char* kind = "")
{
    return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", kind, htmlText(text));
}

std::string tableOf(const TextGrid& grid)
{
    std::string html = "<div class=\"figures\"><table>\n";
    for (const auto& row : grid) {
        html += "<tr>";
        for (const std::string& cell : row)
            html +=
                fmt::format("<{0}>{1}</{0}>", &row == grid.data() ? "th" : "td", htmlText(cell));
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string standingsOf(const Comparison& comparison)
{
    double longest = 0;
    for (const LaneResult& lane : comparison.lanes)
        longest = std::max(longest, lane.once.median);
    std::string html = "<h2>Once through, from host data</h2>\n<table>\n";
    for (const LaneResult& lane : comparison.lanes) {
        if (lane.samples == 0)
            continue;
        const double setUp = std::min(lane.setupSeconds, lane.once.median);
        html += fmt::format(
            R"(<tr><td>{}</td><td class="track"><span class="set-up" style="width: {:.2f}%"></span>)"
            R"(<span style="width: {:.2f}%"></span></td><td>{}</td><td>{}</td></tr>)"
            "\n",
            htmlText(lane.strategy.name), 99.9 * setUp / longest,
            99.9 * (lane.once.median - setUp) / longest, durationText(lane.once.median),
            standingText(comparison, lane));
    }
    return html + "</table>\n" + paragraph("The pale part of a bar is the set-up.", "quiet");
}

std::string tablesOf(const Comparison& comparison)
{
    std::string html = "<h2>Figures</h2>\n";
    for (const ColumnGroup& group : columnsOf(comparison))
        html += tableOf(gridOf(group, comparison.everyStrategy()));
    if (!comparison.sweep.points.empty())
        html += tableOf(gridOf(comparison.sweep)) + paragraph("* marks a clear winner.", "quiet");
    html += paragraph("Times are medians. " + tableNotes(comparison), "quiet");
    for (const LaneResult& lane : comparison.everyStrategy()) {
        if (!lane.runs())
            html += paragraph(lane.strategy.name + " did not run. " + lane.problem, "quiet");
    }
    return html;
}

std::string timelineOf(const Comparison& comparison)
{
    const std::string svg = timelineSvg(comparison);
    if (svg.empty())
        return {};
    std::string html = "<h2>Timeline</h2>\n<p class=\"quiet\">The start of one pass.";
    for (const auto& phase : phaseNames.entries)
        html += fmt::format(R"(<span class="key" style="background: #{:06X}"></span>{})",
                            phaseRgb(phase.value), phase.name);
    return html + "</p>\n" + svg + '\n';
}

std::string methodOf(const Comparison& comparison)
{
    std::string html = "<h2>What was measured</h2>\n<table class=\"facts\">\n";
    for (const auto& [label, value] : factsOf(comparison))
        html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", label, htmlText(value));
    for (const LaneResult& lane : comparison.lanes)
        html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", htmlText(lane.strategy.name),
                            htmlText(lane.strategy.summary));
    return html + "</table>\n<h2>To repeat it</h2>\n<pre>" + htmlText(comparison.command)
           + "</pre>\n";
}

} // namespace

std::string comparisonHtml(const Comparison& comparison)
{
    const Verdict verdict = judge(comparison);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{0}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>slicewise: {1}</title>
<style>{2}</style>
</head>
<body>
<h1>{1}</h1>
)",
                       htmlMark, htmlText(verdict.headline), pageStyle)
           + paragraph(fmt::format("Measured on {} on {}.", comparison.device,
                                   comparison.date.substr(0, 10)),
                       "quiet")
           + paragraph(verdict.beside) + paragraph(verdict.advice) + paragraph(verdict.caveats)
           + standingsOf(comparison) + timelineOf(comparison) + tablesOf(comparison)
           + methodOf(comparison) + "</body>\n</html>\n";
}

} // namespace slicewise
