#include "app/report/comparison_report.h"

#include "gpu/lab/verdict.h"

#include <QJsonArray>
#include <QJsonObject>

namespace slicewise {
namespace {

QString text(const std::string& utf8)
{
    return QString::fromStdString(utf8);
}

double milliseconds(double seconds)
{
    return seconds * 1000;
}

QJsonObject estimateJson(const Estimate& estimate)
{
    return {{"median", milliseconds(estimate.median)},
            {"low", milliseconds(estimate.low)},
            {"high", milliseconds(estimate.high)}};
}

QJsonObject traceJson(const Trace& trace)
{
    QJsonArray spans;
    for (const Span& span : trace.spans) {
        const qint64 start = std::llround(span.start * 1e9);
        spans.append(QJsonArray{span.row, text(phaseNames.nameOf(span.phase)), start,
                                std::llround(span.end * 1e9) - start, qint64(span.bytes),
                                span.calls});
    }
    return {{"ms", milliseconds(trace.seconds)},
            {"bytes_at_start", qint64(trace.bytesAtStart)},
            {"spans", spans}};
}

QJsonObject laneJson(const LaneResult& lane, Detail detail)
{
    QJsonObject phases;
    for (const auto& phase : phaseNames.entries)
        phases[text(std::string(phase.name))] = milliseconds(lane.phases[phase.value]);
    QJsonObject json{
        {"name", text(lane.strategy.name)},
        {"samples", lane.samples},
        {"timed_samples", lane.timedSamples},
        {"wall_ms", estimateJson(lane.wall)},
        {"once_ms", estimateJson(lane.once)},
        {"once_samples", lane.onceSamples},
        {"dropped_samples", lane.droppedSamples},
        {"setup_ms", milliseconds(lane.setupSeconds)},
        {"phases_ms", phases},
        {"overlap_ms", milliseconds(lane.overlap)},
        {"timer_overhead_ms", milliseconds(lane.timerOverhead)},
        {"allocations", qint64(lane.counts.allocations)},
        {"frees", qint64(lane.counts.frees)},
        {"setup_allocations", qint64(lane.setupAllocations)},
        {"bytes_uploaded", qint64(lane.counts.bytesUploaded)},
        {"bytes_downloaded", qint64(lane.counts.bytesDownloaded)},
        {"peak_bytes", qint64(lane.peakBytes)},
        {"digest", text(lane.digest)},
    };
    if (!lane.arrays.empty()) {
        json["array_bytes"] = qint64(totalsOf(lane.arrays).bytes);
        json["padding_bytes"] = qint64(totalsOf(lane.arrays).paddingBytes);
    }
    if (detail == Detail::Figures)
        return json;
    QJsonArray arrays;
    for (const GridArray& array : lane.arrays)
        arrays.append(QJsonArray{array.grid, array.stage, array.rows, qint64(array.rowBytes),
                                 qint64(array.pitch)});
    if (!arrays.isEmpty())
        json["arrays"] = arrays;
    QJsonArray history;
    for (const SlotSample& sample : lane.history)
        history.append(QJsonArray{std::round(sample.at * 1e3),
                                  std::round(sample.secondsPerSlice * 1e9) / 1e6});
    json["history"] = history;
    if (lane.trace)
        json["trace"] = traceJson(*lane.trace);
    return json;
}

QJsonObject lanesJson(const std::vector<LaneResult>& lanes, Detail detail)
{
    QJsonArray strategies;
    QJsonArray skipped;
    for (const LaneResult& lane : lanes) {
        if (lane.samples > 0)
            strategies.append(laneJson(lane, detail));
        else
            skipped.append(QJsonObject{
                {"name", text(lane.strategy.name)},
                {"reason", lane.runs() ? "It was not measured yet." : text(lane.problem)}});
    }
    return {{"strategies", strategies}, {"skipped", skipped}};
}

QJsonObject stackJson(const StackSize& stack)
{
    return {{"width", stack.shape.width},
            {"height", stack.shape.height},
            {"planes", stack.planes},
            {"samples", stack.shape.samples},
            {"dtype", text(pixelTypeNames.nameOf(stack.shape.type))}};
}

QJsonObject sweepJson(const Sweep& sweep)
{
    QJsonArray names;
    for (const Strategy& strategy : sweep.strategies)
        names.append(text(strategy.name));
    QJsonArray points;
    for (const SweepPoint& point : sweep.points) {
        QJsonArray times;
        for (const Estimate& estimate : point.perSlice)
            times.append(estimateJson(estimate));
        points.append(QJsonObject{{"at", point.at},
                                  {"slice_ms", times},
                                  {"winner", point.winner ? qint64(*point.winner) : QJsonValue()}});
    }
    return {{"axis", text(sweepAxisNames.nameOf(sweep.axis))},
            {"strategies", names},
            {"points", points}};
}

} // namespace

QJsonObject comparisonJson(const Comparison& comparison, Detail detail)
{
    const Verdict verdict = judge(comparison);
    const QJsonObject lanes = lanesJson(comparison.lanes, detail);
    const Ceilings& top = comparison.ceilings;
    const auto nameOf = [&](std::optional<std::size_t> lane) {
        return lane ? text(comparison.lanes[*lane].strategy.name) : QJsonValue();
    };
    QJsonObject json{
        {"version", 1},
        {"backend", text(comparison.backend)},
        {"device", text(comparison.device)},
        {"input", text(comparison.input)},
        {"recipe", text(comparison.recipe)},
        {"slices", comparison.slices},
        {"slices_in_stack", comparison.slicesInStack},
        {"identical", verdict.identical},
        {"verdict", text(verdict.text())},
        {"verdict_parts", QJsonObject{{"headline", text(verdict.headline)},
                                      {"beside", text(verdict.beside)},
                                      {"advice", text(verdict.advice)},
                                      {"caveats", text(verdict.caveats)}}},
        {"winner", nameOf(verdict.winner)},
        {"winner_once", nameOf(verdict.winnerOnce)},
        {"stack", comparison.stack ? stackJson(*comparison.stack) : QJsonValue()},
        {"machine", text(comparison.machine)},
        {"command", text(comparison.command)},
        {"float64", comparison.usesFloat64},
        {"strategies", lanes["strategies"]},
        {"skipped", lanes["skipped"]},
        {"date", text(comparison.date)},
        {"one_channel", comparison.isOneChannel},
        {"work_bytes", qint64(comparison.workBytes)},
        {"elapsed_ms", milliseconds(comparison.elapsed)},
        {"ceilings_bytes_per_s",
         QJsonObject{{"copy", top.copy}, {"upload", top.upload}, {"download", top.download}}},
    };
    if (!comparison.survey.empty())
        json["survey"] = lanesJson(comparison.survey, detail);
    if (!comparison.sweep.points.empty())
        json["sweep"] = sweepJson(comparison.sweep);
    return json;
}

} // namespace slicewise
