#include "app/report/comparison_report.h"

#include "app/report/json_field.h"
#include "gpu/core/error.h"

#include <QJsonObject>

namespace slicewise {
namespace {

// Nothing absurd gets as far as a plot.
constexpr double largestFigure = 1e15;
constexpr int largestCount = std::numeric_limits<int>::max();

double figure(const JsonField& field)
{
    return field.number(0, largestFigure);
}

std::uint64_t bigCount(const JsonField& field)
{
    return static_cast<std::uint64_t>(figure(field));
}

double seconds(const JsonField& milliseconds)
{
    return figure(milliseconds) / 1000;
}

std::string lowerCaseText(const JsonField& field)
{
    return QString::fromStdString(field.text()).toLower().toStdString();
}

Strategy strategyFrom(const JsonField& name)
{
    try {
        return strategyNamed(name.text());
    } catch (const UsageError&) {
        throw Error("it has a strategy \"" + name.text() + "\" that this version does not know");
    }
}

Estimate estimateFrom(const JsonField& json)
{
    return {seconds(json["median"]), seconds(json["low"]), seconds(json["high"])};
}

std::shared_ptr<const Trace> traceFrom(const JsonField& json)
{
    Trace trace{{}, seconds(json["ms"]), bigCount(json["bytes_at_start"])};
    for (const JsonField& item : json["spans"].items()) {
        const std::vector<JsonField> span = item.items(6);
        const double start = figure(span[2]) / 1e9;
        trace.spans.push_back({start, start + figure(span[3]) / 1e9, bigCount(span[4]),
                               span[5].whole(0, largestCount), span[1].choice(phaseNames),
                               span[0].whole(0, 3)});
    }
    return std::make_shared<const Trace>(std::move(trace));
}

GridArray gridArrayFrom(const JsonField& json)
{
    const std::vector<JsonField> array = json.items(5);
    const std::uint64_t rowBytes = bigCount(array[3]);
    return {array[0].whole(0, 1 << 30), array[1].whole(0, largestCount), array[2].whole(1, maxSide),
            rowBytes,
            static_cast<std::uint64_t>(array[4].number(static_cast<double>(rowBytes), 1e10))};
}

LaneResult laneFrom(const JsonField& json)
{
    LaneResult lane;
    lane.strategy = strategyFrom(json["name"]);
    lane.samples = json["samples"].whole(1, largestCount);
    lane.timedSamples = json["timed_samples"].whole(0, largestCount);
    lane.wall = estimateFrom(json["wall_ms"]);
    json["wall_ms"]["median"].number(1e-9, largestFigure); // Other figures are divided by it.
    lane.setupSeconds = seconds(json["setup_ms"]);
    if (json["once_ms"].isThere()) {
        lane.once = estimateFrom(json["once_ms"]);
        json["once_ms"]["median"].number(1e-9, largestFigure);
        lane.onceSamples = json["once_samples"].whole(0, largestCount);
        lane.droppedSamples = json["dropped_samples"].whole(0, largestCount);
    } else {
        const double setUp = lane.setupSeconds;
        lane.once = {setUp + lane.wall.median, setUp + lane.wall.low, setUp + lane.wall.high};
    }
    for (const auto& phase : phaseNames.entries)
        lane.phases[phase.value] = seconds(json["phases_ms"][phase.name]);
    lane.overlap = seconds(json["overlap_ms"]);
    lane.timerOverhead = json["timer_overhead_ms"].number(-largestFigure, largestFigure) / 1000;
    lane.counts = {bigCount(json["allocations"]), bigCount(json["frees"]),
                   bigCount(json["bytes_uploaded"]), bigCount(json["bytes_downloaded"])};
    lane.setupAllocations = bigCount(json["setup_allocations"]);
    lane.peakBytes = bigCount(json["peak_bytes"]);
    lane.digest = lowerCaseText(json["digest"]);
    // What compare --json prints has none of these three, and opens without its plots.
    for (const JsonField& array : json["arrays"].itemsIfThere())
        lane.arrays.push_back(gridArrayFrom(array));
    for (const JsonField& item : json["history"].itemsIfThere()) {
        const std::vector<JsonField> sample = item.items(2);
        lane.history.push_back({seconds(sample[0]), seconds(sample[1])});
    }
    if (json["trace"].isThere())
        lane.trace = traceFrom(json["trace"]);
    return lane;
}

std::vector<LaneResult> lanesFrom(const JsonField& json)
{
    std::vector<LaneResult> lanes;
    for (const JsonField& lane : json["strategies"].items())
        lanes.push_back(laneFrom(lane));
    for (const JsonField& skipped : json["skipped"].items()) {
        LaneResult& lane = lanes.emplace_back();
        lane.strategy = strategyFrom(skipped["name"]);
        lane.problem = skipped["reason"].text();
        if (lane.problem.empty())
            skipped["reason"].fail("is empty");
    }
    return lanes;
}

Sweep sweepFrom(const JsonField& json)
{
    Sweep sweep{SweepAxis::OutputSize, {}, {}, true};
    if (!json.isThere())
        return sweep;
    sweep.axis = json["axis"].choice(sweepAxisNames);
    for (const JsonField& name : json["strategies"].items())
        sweep.strategies.push_back(strategyFrom(name));
    for (const JsonField& item : json["points"].items()) {
        SweepPoint& point = sweep.points.emplace_back();
        point.at = item["at"].whole(1, largestCount);
        for (const JsonField& time : item["slice_ms"].items(sweep.strategies.size()))
            point.perSlice.push_back(estimateFrom(time));
        if (!item["winner"].isNull())
            point.winner = item["winner"].whole(0, static_cast<int>(sweep.strategies.size()) - 1);
    }
    return sweep;
}

Verdict verdictFrom(const JsonField& file, const std::vector<LaneResult>& lanes)
{
    const auto laneNamed = [&](const JsonField& name) -> std::optional<std::size_t> {
        if (name.isNull())
            return std::nullopt;
        const auto found = std::ranges::find(lanes, strategyFrom(name), &LaneResult::strategy);
        if (found == lanes.end())
            name.fail("names none of its strategies");
        return found - lanes.begin();
    };
    const JsonField parts = file["verdict_parts"];
    return {laneNamed(file["winner"]), laneNamed(file["winner_once"]), file["identical"].flag(),
            parts["headline"].text(),  parts["beside"].text(),         parts["advice"].text(),
            parts["caveats"].text()};
}

StackSize stackFrom(const JsonField& json)
{
    return {{json["width"].whole(1, maxSide), json["height"].whole(1, maxSide),
             json["samples"].whole(1, maxSamples), json["dtype"].choice(pixelTypeNames)},
            json["planes"].whole(1, largestCount)};
}

} // namespace

Comparison comparisonFrom(const QJsonObject& json)
{
    const JsonField file(json);
    if (!file["strategies"].isThere())
        throw Error("it is not a comparison or a workspace that slicewise saved. It has neither "
                    "\"strategies\" nor \"slicewise_workspace\"");
    if (file["version"].whole(1, largestCount) != 1)
        throw Error("it was saved by a later version of slicewise");
    if (file["strategies"].items().empty())
        file["strategies"].fail("is empty");
    Comparison comparison;
    comparison.backend = lowerCaseText(file["backend"]);
    if (comparison.backend != "cpu" && comparison.backend != "cuda")
        file["backend"].fail("must be cpu or cuda");
    comparison.device = file["device"].text();
    comparison.input = file["input"].text();
    comparison.recipe = file["recipe"].text();
    comparison.date = file["date"].text();
    comparison.slices = file["slices"].whole(1, largestCount);
    comparison.slicesInStack = file["slices_in_stack"].whole(1, largestCount);
    comparison.isOneChannel = file["one_channel"].flag();
    comparison.workBytes = bigCount(file["work_bytes"]);
    comparison.elapsed = seconds(file["elapsed_ms"]);
    const JsonField ceilings = file["ceilings_bytes_per_s"];
    comparison.ceilings = {figure(ceilings["copy"]), figure(ceilings["upload"]),
                           figure(ceilings["download"])};
    comparison.lanes = lanesFrom(file);
    if (file["survey"].isThere())
        comparison.survey = lanesFrom(file["survey"]);
    comparison.sweep = sweepFrom(file["sweep"]);
    comparison.hasEnded = true;
    // Release 0.1 saved none of these, and its verdict followed other rules.
    if (file["verdict_parts"].isThere()) {
        comparison.verdict = verdictFrom(file, comparison.lanes);
        comparison.machine = file["machine"].text();
        comparison.command = file["command"].text();
        comparison.usesFloat64 = file["float64"].flag();
        if (!file["stack"].isNull())
            comparison.stack = stackFrom(file["stack"]);
    }
    return comparison;
}

} // namespace slicewise
