#include "app/report/comparison_report.h"

#include "gpu/core/error.h"

#include <QJsonArray>
#include <QJsonObject>

namespace slicewise {
namespace {

// Nothing that is missing or absurd gets as far as a plot.
double number(const QJsonValue& value, double most = 1e15, double least = 0)
{
    if (!value.isDouble() || value.toDouble() < least || value.toDouble() > most)
        throw Error("a figure in the comparison is missing or out of range");
    return value.toDouble();
}

int count(const QJsonValue& value, int least = 0, int most = std::numeric_limits<int>::max())
{
    return static_cast<int>(number(value, most, least));
}

std::uint64_t bigCount(const QJsonValue& value)
{
    return static_cast<std::uint64_t>(number(value));
}

double seconds(const QJsonValue& milliseconds)
{
    return number(milliseconds) / 1000;
}

std::string text(const QJsonValue& value)
{
    return value.toString().toStdString();
}

Strategy strategyFrom(const QJsonValue& name)
{
    try {
        return strategyNamed(text(name));
    } catch (const UsageError&) {
        throw Error("it has a strategy \"" + text(name) + "\" that this version does not know");
    }
}

Estimate estimateFrom(const QJsonValue& json)
{
    return {seconds(json["median"]), seconds(json["low"]), seconds(json["high"])};
}

std::shared_ptr<const Trace> traceFrom(const QJsonValue& json)
{
    Trace trace{{}, seconds(json["ms"]), bigCount(json["bytes_at_start"])};
    for (const QJsonValue span : json["spans"].toArray()) {
        const double start = number(span[2]) / 1e9;
        const auto phase = phaseNames.find(text(span[1]));
        if (!phase)
            throw Error("a span in the comparison has no phase");
        trace.spans.push_back({start, start + number(span[3]) / 1e9, bigCount(span[4]),
                               count(span[5]), *phase, count(span[0], 0, 3)});
    }
    return std::make_shared<const Trace>(std::move(trace));
}

LaneResult laneFrom(const QJsonValue& json)
{
    LaneResult lane;
    lane.strategy = strategyFrom(json["name"]);
    lane.samples = count(json["samples"], 1);
    lane.timedSamples = count(json["timed_samples"]);
    lane.wall = estimateFrom(json["wall_ms"]);
    number(lane.wall.median, 1e12, 1e-12);
    lane.setupSeconds = seconds(json["setup_ms"]);
    for (const auto& phase : phaseNames.entries)
        lane.phases[phase.value] =
            seconds(json["phases_ms"][QString::fromStdString(std::string(phase.name))]);
    lane.overlap = seconds(json["overlap_ms"]);
    lane.timerOverhead = number(json["timer_overhead_ms"], 1e15, -1e15) / 1000;
    lane.counts = {bigCount(json["allocations"]), bigCount(json["frees"]),
                   bigCount(json["bytes_uploaded"]), bigCount(json["bytes_downloaded"])};
    lane.setupAllocations = bigCount(json["setup_allocations"]);
    lane.peakBytes = bigCount(json["peak_bytes"]);
    lane.digest = text(json["digest"]);
    for (const QJsonValue array : json["arrays"].toArray()) {
        const std::uint64_t rowBytes = bigCount(array[3]);
        lane.arrays.push_back(
            {count(array[0], 0, 1 << 30), count(array[1]), count(array[2], 1, maxSide), rowBytes,
             static_cast<std::uint64_t>(number(array[4], 1e10, static_cast<double>(rowBytes)))});
    }
    for (const QJsonValue sample : json["history"].toArray())
        lane.history.push_back({seconds(sample[0]), seconds(sample[1])});
    if (json["trace"].isObject())
        lane.trace = traceFrom(json["trace"]);
    return lane;
}

std::vector<LaneResult> lanesFrom(const QJsonValue& json)
{
    std::vector<LaneResult> lanes;
    for (const QJsonValue lane : json["strategies"].toArray())
        lanes.push_back(laneFrom(lane));
    for (const QJsonValue skipped : json["skipped"].toArray()) {
        LaneResult& lane = lanes.emplace_back();
        lane.strategy = strategyFrom(skipped["name"]);
        lane.problem = skipped["reason"].toString("It did not run.").toStdString();
    }
    return lanes;
}

Sweep sweepFrom(const QJsonValue& json)
{
    Sweep sweep{
        sweepAxisNames.find(text(json["axis"])).value_or(SweepAxis::OutputSize), {}, {}, true};
    for (const QJsonValue name : json["strategies"].toArray())
        sweep.strategies.push_back(strategyFrom(name));
    for (const QJsonValue item : json["points"].toArray()) {
        SweepPoint& point = sweep.points.emplace_back();
        point.at = count(item["at"], 1);
        for (int i = 0; i < std::ssize(sweep.strategies); ++i)
            point.perSlice.push_back(estimateFrom(item["slice_ms"][i]));
        if (!item["winner"].isNull())
            point.winner = count(item["winner"], 0, static_cast<int>(sweep.strategies.size()) - 1);
    }
    return sweep;
}

} // namespace

Comparison comparisonFrom(const QJsonObject& json)
{
    if (!json["version"].isDouble() || json["strategies"].toArray().isEmpty())
        throw Error("it is not a comparison that slicewise saved");
    if (json["version"].toDouble() != 1)
        throw Error("it was saved by a later version of slicewise");
    Comparison comparison;
    comparison.backend = text(json["backend"]);
    comparison.device = text(json["device"]);
    comparison.input = text(json["input"]);
    comparison.recipe = text(json["recipe"]);
    comparison.date = text(json["date"]);
    comparison.slices = count(json["slices"], 1);
    comparison.slicesInStack = count(json["slices_in_stack"], 1);
    comparison.isOneChannel = json["one_channel"].toBool();
    comparison.workBytes = bigCount(json["work_bytes"]);
    comparison.elapsed = seconds(json["elapsed_ms"]);
    const QJsonValue ceilings = json["ceilings_bytes_per_s"];
    comparison.ceilings = {number(ceilings["copy"]), number(ceilings["upload"]),
                           number(ceilings["download"])};
    comparison.lanes = lanesFrom(json);
    comparison.survey = lanesFrom(json["survey"]);
    comparison.sweep = sweepFrom(json["sweep"]);
    return comparison;
}

} // namespace slicewise
