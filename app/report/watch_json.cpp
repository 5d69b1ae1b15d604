#include "app/report/watch_json.h"

#include "app/report/qt_text.h"

#include <QJsonArray>

#include <cmath>

namespace slicewise::watch {
namespace {

double inMilliseconds(double seconds)
{
    return std::round(seconds * 1e9) / 1e6;
}

qint64 inNanoseconds(double seconds)
{
    return std::llround(seconds * 1e9);
}

double countJson(std::uint64_t count)
{
    return static_cast<double>(count);
}

template <class Values, class Convert>
QJsonArray listJson(const Values& values, Convert convert)
{
    QJsonArray list;
    for (const auto& value : values)
        list.append(convert(value));
    return list;
}

QJsonObject placeJson(const Place& place)
{
    return {{"file", place.file.empty() ? QJsonValue() : qt(place.file)},
            {"line", place.file.empty() ? QJsonValue() : place.line},
            {"function", qt(place.function)}};
}

QJsonObject findingJson(const Finding& finding)
{
    QJsonObject json = placeJson(finding.place);
    json["kind"] = qt(kindNames.nameOf(finding.kind));
    json["calls"] = countJson(finding.calls);
    json["bytes"] = countJson(finding.bytes);
    json["saving_ms"] = QJsonObject{{"low", inMilliseconds(finding.leastSaved)},
                                    {"high", inMilliseconds(finding.mostSaved)}};
    json["advice"] = qt(finding.advice);
    json["callers"] = listJson(finding.callers, placeJson);
    json["other_callers"] = listJson(finding.otherCallers, placeJson);
    json["source"] = QJsonObject{{"first_line", finding.source.firstLine},
                                 {"lines", listJson(finding.source.lines, qt)}};
    json["process"] = finding.process;
    json["labels"] = listJson(finding.labels, std::identity());
    return json;
}

QJsonObject intervalJson(const Estimate& estimate)
{
    return {{"median", inMilliseconds(estimate.median)},
            {"low", inMilliseconds(estimate.low)},
            {"high", inMilliseconds(estimate.high)}};
}

QJsonObject triedJson(const Tried& tried)
{
    return {{"as_is_ms", intervalJson(tried.asIs)},
            {"changed_ms", intervalJson(tried.changed)},
            {"gain_ms", intervalJson(tried.gain)},
            {"pairs", tried.pairs ? QJsonValue(*tried.pairs) : QJsonValue()},
            {"blocks_reused", tried.blocksReused ? countJson(*tried.blocksReused) : QJsonValue()},
            {"same_output", tried.hasSameOutput},
            {"varies_by_itself", tried.variesByItself}};
}

QJsonArray binJson(const ProcessReport::Bin& bin)
{
    QJsonArray json{countJson(bin.iterations), countJson(bin.mostBytes)};
    for (const auto& phase : phaseNames.entries)
        json.append(inNanoseconds(bin.seconds[phase.value]));
    return json;
}

QJsonArray watchedSpanJson(const Span& span)
{
    const qint64 start = inNanoseconds(span.start);
    return {span.row,   static_cast<int>(span.phase), start, inNanoseconds(span.end) - start,
            span.label, countJson(span.bytes)};
}

QJsonObject processJson(const ProcessReport& process)
{
    const Trace& trace = *process.trace;
    const auto gapJson = [](const Trace::Stretch& gap) {
        return QJsonArray{inNanoseconds(gap.start), inNanoseconds(gap.end)};
    };
    return {{"name", qt(process.name)},
            {"iterations", countJson(process.iterations)},
            {"iteration_ms", inMilliseconds(process.secondsEach)},
            {"shown_from_ms", inMilliseconds(process.shownFrom)},
            {"elapsed_ms", inMilliseconds(trace.seconds)},
            {"bin_ms", inMilliseconds(process.binSeconds)},
            {"bins", listJson(process.bins, binJson)},
            {"rows", listJson(trace.rowNames, qt)},
            {"labels", listJson(trace.labels, qt)},
            {"gaps", listJson(trace.gaps, gapJson)},
            {"spans", listJson(trace.spans, watchedSpanJson)}};
}

} // namespace

QJsonObject watchJson(const WatchReport& report)
{
    return {{watchKey, watchVersion},
            {"command", listJson(report.command, qt)},
            {"exit_status", report.exitStatus ? QJsonValue(*report.exitStatus) : QJsonValue()},
            {"used_cuda", report.usedCuda},
            {"device", qt(report.device)},
            {"date", qt(report.date)},
            {"elapsed_ms", inMilliseconds(report.seconds)},
            {"iterations", countJson(report.iterations())},
            {"calls", countJson(report.calls)},
            {"lost_records", countJson(report.lostRecords)},
            {"verdict", qt(report.verdict)},
            {"notes", listJson(report.notes, qt)},
            {"findings", listJson(report.findings, findingJson)},
            {"tried", report.tried ? QJsonValue(triedJson(*report.tried)) : QJsonValue()},
            {"processes", listJson(report.processes, processJson)}};
}

} // namespace slicewise::watch
