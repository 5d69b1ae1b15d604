#include "app/report/json_field.h"
#include "app/report/watch_json.h"
#include "gpu/inject/records.h"

#include <climits>

namespace slicewise::watch {
namespace {

constexpr double longestSeconds = 1e8;

bool isGiven(const JsonField& field)
{
    return field.isThere() && !field.isNull();
}

double fromMilliseconds(const JsonField& field, double least = 0)
{
    return field.number(least * 1e3, longestSeconds * 1e3) / 1e3;
}

double fromNanoseconds(const JsonField& field)
{
    return field.number(0, longestSeconds * 1e9) / 1e9;
}

std::uint64_t countIn(const JsonField& field)
{
    return field.isThere() ? static_cast<std::uint64_t>(field.number(0, 0x1p62)) : 0;
}

std::string textIn(const JsonField& field)
{
    return isGiven(field) ? field.text() : "";
}

template <class Read>
auto listIn(const JsonField& field, std::size_t most, Read read)
{
    const std::vector<JsonField> items = field.itemsIfThere();
    if (items.size() > most)
        field.fail("must have at most " + std::to_string(most) + " entries");
    std::vector<decltype(read(field))> values(items.size());
    std::ranges::transform(items, values.begin(), read);
    return values;
}

std::vector<std::string> textsIn(const JsonField& field)
{
    return listIn(field, mostSites + 1, textIn);
}

Place placeIn(const JsonField& field)
{
    return {textIn(field["file"]), isGiven(field["line"]) ? field["line"].whole(0, INT_MAX / 2) : 0,
            textIn(field["function"])};
}

Finding findingIn(const JsonField& field)
{
    Finding finding;
    finding.kind = field["kind"].choice(kindNames);
    finding.calls = countIn(field["calls"]);
    finding.bytes = countIn(field["bytes"]);
    finding.place = placeIn(field);
    finding.callers = listIn(field["callers"], 64, placeIn);
    finding.otherCallers = listIn(field["other_callers"], mostSites, placeIn);
    finding.leastSaved = fromMilliseconds(field["saving_ms"]["low"]);
    finding.mostSaved = fromMilliseconds(field["saving_ms"]["high"]);
    finding.advice = field["advice"].text();
    finding.process = field["process"].isThere() ? field["process"].whole(0, INT_MAX) : 0;
    finding.labels = listIn(field["labels"], 2 * mostSites,
                            [](const JsonField& label) { return label.whole(0, mostSites); });
    if (const JsonField source = field["source"]; source.isThere())
        finding.source = {source["first_line"].whole(0, INT_MAX / 2), textsIn(source["lines"])};
    return finding;
}

Estimate intervalIn(const JsonField& field)
{
    return {fromMilliseconds(field["median"], -longestSeconds),
            fromMilliseconds(field["low"], -longestSeconds),
            fromMilliseconds(field["high"], -longestSeconds)};
}

Tried triedIn(const JsonField& field)
{
    const Estimate asIs = intervalIn(field["as_is_ms"]);
    const Estimate changed = intervalIn(field["changed_ms"]);
    const auto less = [](double a, double b) {
        return std::clamp(a - b, -longestSeconds, longestSeconds);
    };
    const Estimate difference{less(asIs.median, changed.median), less(asIs.low, changed.high),
                              less(asIs.high, changed.low)};
    return {asIs,
            changed,
            isGiven(field["gain_ms"]) ? intervalIn(field["gain_ms"]) : difference,
            isGiven(field["pairs"]) ? std::optional(field["pairs"].whole(1, INT_MAX))
                                    : std::nullopt,
            isGiven(field["blocks_reused"]) ? std::optional(countIn(field["blocks_reused"]))
                                            : std::nullopt,
            field["same_output"].flag(),
            isGiven(field["varies_by_itself"]) && field["varies_by_itself"].flag()};
}

ProcessReport::Bin binIn(const JsonField& field)
{
    const std::vector<JsonField> items = field.items(2 + phaseNames.entries.size());
    ProcessReport::Bin bin{{}, countIn(items[1]), countIn(items[0])};
    for (std::size_t i = 0; i < phaseNames.entries.size(); ++i)
        bin.seconds[phaseNames.entries[i].value] = fromNanoseconds(items[2 + i]);
    return bin;
}

Trace watchedTraceIn(const JsonField& field)
{
    constexpr std::size_t mostRows = 16;
    Trace trace{{}, fromMilliseconds(field["elapsed_ms"])};
    trace.rowNames = listIn(field["rows"], mostRows, textIn);
    trace.labels = textsIn(field["labels"]);
    trace.gaps = listIn(field["gaps"], 1000, [](const JsonField& gap) {
        const std::vector<JsonField> ends = gap.items(2);
        return Trace::Stretch{fromNanoseconds(ends[0]), fromNanoseconds(ends[1])};
    });
    std::vector<double> reached(trace.rowNames.size()); // In nanoseconds, which add up exactly.
    trace.spans = listIn(field["spans"], Trace::mostSpans, [&](const JsonField& each) {
        const std::vector<JsonField> items = each.items(6);
        Span span;
        span.row = items[0].whole(0, static_cast<int>(reached.size()) - 1);
        span.phase = static_cast<Phase>(items[1].whole(0, static_cast<int>(Phase::Other)));
        const double start = items[2].number(reached[span.row], longestSeconds * 1e9);
        reached[span.row] = start + items[3].number(0, longestSeconds * 1e9);
        span.start = start / 1e9;
        span.end = reached[span.row] / 1e9;
        span.label = items[4].whole(0, static_cast<int>(trace.labels.size()) - 1);
        span.bytes = countIn(items[5]);
        return span;
    });
    return trace;
}

ProcessReport processIn(const JsonField& field)
{
    return {field["name"].text(),
            countIn(field["iterations"]),
            fromMilliseconds(field["iteration_ms"]),
            fromMilliseconds(field["shown_from_ms"]),
            fromMilliseconds(field["bin_ms"], 1e-9),
            listIn(field["bins"], 4096, binIn),
            std::make_shared<const Trace>(watchedTraceIn(field))};
}

} // namespace

std::optional<WatchReport> watchFrom(const QJsonObject& json)
{
    const JsonField file(json);
    if (!file[watchKey].isThere())
        return std::nullopt;
    if (file[watchKey].whole(1, INT_MAX) > watchVersion)
        file[watchKey].fail("is that of a later slicewise. Open it with that");
    WatchReport report;
    report.command = textsIn(file["command"]);
    if (isGiven(file["exit_status"]))
        report.exitStatus = file["exit_status"].whole(0, 255);
    report.usedCuda = file["used_cuda"].flag();
    report.device = textIn(file["device"]);
    report.date = textIn(file["date"]);
    report.seconds = fromMilliseconds(file["elapsed_ms"]);
    report.calls = countIn(file["calls"]);
    report.lostRecords = countIn(file["lost_records"]);
    report.verdict = file["verdict"].text();
    report.notes = textsIn(file["notes"]);
    report.findings = listIn(file["findings"], mostSites, findingIn);
    report.processes = listIn(file["processes"], mostProcessesShown, processIn);
    if (isGiven(file["tried"]))
        report.tried = triedIn(file["tried"]);
    return report;
}

} // namespace slicewise::watch
