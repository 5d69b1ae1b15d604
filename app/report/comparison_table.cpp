#include "app/report/comparison_report.h"

#include "app/report/figures.h"
#include "gpu/lab/verdict.h"

#include <fmt/format.h>

namespace slicewise {
namespace {

std::string rateText(double bytesPerSecond)
{
    return bytesText(static_cast<std::uint64_t>(std::min(bytesPerSecond, 1e18))) + "/s";
}

std::string rateAgainst(double ceiling, std::uint64_t bytes, double seconds)
{
    if (bytes == 0 || seconds <= 0)
        return "-";
    const double rate = static_cast<double>(bytes) / seconds;
    return rateText(rate) + (ceiling > 0 ? fmt::format(" ({:.0f}%)", 100 * rate / ceiling) : "");
}

std::string breakEvenText(const Comparison& comparison, const LaneResult& lane)
{
    const LaneResult* baseline = baselineOf(comparison.everyStrategy());
    if (!baseline || baseline->strategy == lane.strategy)
        return "-";
    const auto slices = breakEvenSlices(lane, *baseline, comparison.slices);
    if (!slices)
        return "never";
    return *slices <= 1 ? "at once"
                        : countText(static_cast<std::uint64_t>(std::min(*slices, 1e18)), "slice");
}

// The first column is aligned left, and the others right.
std::string aligned(const TextGrid& grid)
{
    const auto widthOf = [](const std::string& text) { // In characters, of UTF-8.
        return static_cast<std::size_t>(
            std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
    };
    std::vector<std::size_t> widths(grid[0].size());
    for (const auto& row : grid) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(row[i]));
    }
    std::string text;
    for (const auto& row : grid) {
        text += row[0] + std::string(widths[0] - widthOf(row[0]), ' ');
        for (std::size_t i = 1; i < row.size(); ++i)
            text += std::string(2 + widths[i] - widthOf(row[i]), ' ') + row[i];
        text += '\n';
    }
    return text + '\n';
}

} // namespace

std::vector<ColumnGroup> columnsOf(const Comparison& comparison)
{
    const auto perSlice = [&comparison](double seconds) {
        return durationText(seconds / comparison.slices);
    };
    const Ceilings& top = comparison.ceilings;
    std::vector<Column> once{
        {"Set-up and a pass", [](auto& lane) { return durationText(lane.once.median); }},
        {"95% interval",
         [](auto& lane) {
             return durationText(lane.once.low) + " - " + durationText(lane.once.high);
         }},
        {"Set-up", [](auto& lane) { return durationText(lane.setupSeconds); }},
        {"Peak memory", [](auto& lane) { return bytesText(lane.peakBytes); }},
    };
    std::vector<Column> times{
        {"A slice", [=](auto& lane) { return perSlice(lane.wall.median); }},
        {"95% interval",
         [=](auto& lane) { return perSlice(lane.wall.low) + " - " + perSlice(lane.wall.high); }},
        {"A pass", [](auto& lane) { return durationText(lane.wall.median); }},
        {"Samples", [](auto& lane) { return countText(lane.samples); }},
        {"Dropped", [](auto& lane) { return countText(lane.droppedSamples); }},
        {"Break-even", [&comparison](auto& lane) { return breakEvenText(comparison, lane); }},
    };
    std::vector<Column> rates{
        {"Upload rate",
         [&top](auto& lane) {
             return rateAgainst(top.upload, lane.counts.bytesUploaded, lane.phases[Phase::Upload]);
         }},
        {"Compute rate",
         [&comparison](auto& lane) {
             return rateAgainst(comparison.ceilings.copy, comparison.workBytes,
                                lane.phases[Phase::Compute]);
         }},
        {"Download rate",
         [&top](auto& lane) {
             return rateAgainst(top.download, lane.counts.bytesDownloaded,
                                lane.phases[Phase::Download]);
         }},
    };
    if (std::ranges::any_of(comparison.everyStrategy(),
                            [](auto& lane) { return !lane.arrays.empty(); })) {
        rates.push_back({"Padding", [](auto& lane) {
                             return lane.arrays.empty()
                                        ? "-"
                                        : bytesText(totalsOf(lane.arrays).paddingBytes);
                         }});
    }
    std::vector<Column> phases;
    phases.reserve(phaseNames.entries.size());
    for (const auto& entry : phaseNames.entries) {
        phases.push_back({std::string(entry.name),
                          [=](auto& lane) { return perSlice(lane.phases[entry.value]); }});
    }
    phases.push_back({"overlap", [=](auto& lane) { return perSlice(lane.overlap); }});
    phases.push_back({"Timers add", [=](auto& lane) { return perSlice(lane.timerOverhead); }});
    std::vector<Column> counts{
        {"Allocations", [](auto& lane) { return countText(lane.counts.allocations); }},
        {"Frees", [](auto& lane) { return countText(lane.counts.frees); }},
        {"Uploaded", [](auto& lane) { return bytesText(lane.counts.bytesUploaded); }},
        {"Downloaded", [](auto& lane) { return bytesText(lane.counts.bytesDownloaded); }},
        {"Digest", [](auto& lane) { return lane.digest.substr(0, 16); }},
    };
    return {{"Once through", once},
            {"Repeated passes", times},
            {"Rates", rates},
            {"Phases of a slice", phases},
            {"Each pass", counts}};
}

std::string tableNotes(const Comparison& comparison)
{
    const Ceilings& top = comparison.ceilings;
    std::vector<std::string> notes;
    if (top.upload > 0)
        notes.push_back(
            fmt::format("Ceilings: pinned upload {}, device copy {}, pinned download {}.",
                        rateText(top.upload), rateText(top.copy), rateText(top.download)));
    else if (top.copy > 0)
        notes.push_back(fmt::format("Ceiling: a plain copy, at {}.", rateText(top.copy)));
    if (const LaneResult* baseline = baselineOf(comparison.everyStrategy()))
        notes.push_back(fmt::format("Break-even is against {}.", baseline->strategy.name));
    return fmt::format("{}", fmt::join(notes, " "));
}

TextGrid gridOf(const Sweep& sweep)
{
    TextGrid grid{{sweep.axis == SweepAxis::OutputSize
                       ? "A slice of a repeated pass, by output side"
                       : "A slice once through, by slices"}};
    for (const Strategy& strategy : sweep.strategies)
        grid.push_back({strategy.name});
    for (const SweepPoint& point : sweep.points) {
        grid[0].push_back(countText(point.at));
        for (std::size_t i = 0; i < sweep.strategies.size(); ++i) {
            const double seconds = point.perSlice[i].median;
            grid[i + 1].push_back(
                seconds > 0 ? (point.winner == i ? "*" : "") + durationText(seconds) : "-");
        }
    }
    return grid;
}

TextGrid gridOf(const ColumnGroup& group, const std::vector<LaneResult>& lanes)
{
    TextGrid grid{{group.title}};
    for (const Column& column : group.columns)
        grid[0].push_back(column.title);
    for (const LaneResult& lane : lanes) {
        if (lane.samples == 0)
            continue;
        grid.push_back({lane.strategy.name});
        for (const Column& column : group.columns)
            grid.back().push_back(column.text(lane));
    }
    return grid;
}

std::vector<std::pair<const char*, std::string>> factsOf(const Comparison& comparison)
{
    std::vector<std::pair<const char*, std::string>> facts{
        {"Device",
         fmt::format("{} ({} back end)", comparison.device, backendText(comparison.backend))},
        {"Machine", comparison.machine},
        {"Date", comparison.date},
        {"Input", fmt::format("{}, {}{}", comparison.input, slicesUsedText(comparison),
                              comparison.stack ? " of " + describe(comparison.stack->shape) : "")},
        {"Recipe", comparison.recipe}};
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

std::string comparisonTable(const Comparison& comparison)
{
    std::string text;
    for (const auto& [label, value] : factsOf(comparison))
        text += fmt::format("{:<8}{}\n", label, value);
    text += '\n';
    for (const ColumnGroup& group : columnsOf(comparison))
        text += aligned(gridOf(group, comparison.everyStrategy()));
    if (!comparison.sweep.points.empty())
        text += aligned(gridOf(comparison.sweep)) + "* marks a clear winner.\n\n";
    text += tableNotes(comparison) + "\n";
    for (const LaneResult& lane : comparison.lanes) {
        if (!lane.runs())
            text += fmt::format("{} did not run. {}\n", lane.strategy.name, lane.problem);
    }
    const Verdict verdict = judge(comparison);
    for (const std::string& part :
         {verdict.headline, verdict.beside, verdict.advice, verdict.caveats})
        text += part.empty() ? "" : "\n" + part;
    return text + "\n";
}

} // namespace slicewise
