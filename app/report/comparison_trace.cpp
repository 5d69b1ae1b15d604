#include "app/report/comparison_report.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <set>

namespace slicewise {
namespace {

// A lane is a process, and each of its rows a thread. Times are microseconds.
void addLane(QJsonArray& events, const LaneResult& lane, int process, bool isGpu)
{
    const auto addName = [&](const char* kind, int row, const std::string& name) {
        events.append(QJsonObject{{"ph", "M"},
                                  {"name", kind},
                                  {"pid", process},
                                  {"tid", 10 * process + row},
                                  {"args", QJsonObject{{"name", QString::fromStdString(name)}}}});
    };
    addName("process_name", 0, lane.strategy.name);
    std::set<int> rows;
    for (const Span& span : lane.trace->spans) {
        if (rows.insert(span.row).second)
            addName("thread_name", span.row, rowName(span.row, isGpu));
        // In whole nanoseconds, so that rounding cannot make neighbours overlap.
        const double start = std::round(span.start * 1e9);
        events.append(QJsonObject{
            {"ph", "X"},
            {"name", QString::fromStdString(spanName(span))},
            {"pid", process},
            {"tid", 10 * process + span.row},
            {"ts", start / 1000},
            {"dur", (std::round(span.end * 1e9) - start) / 1000},
            {"args", QJsonObject{{"bytes", qint64(span.bytes)}, {"calls", span.calls}}}});
    }
    for (const MemoryChange& change : memoryOverTime(*lane.trace)) {
        events.append(QJsonObject{{"ph", "C"},
                                  {"name", "memory"},
                                  {"pid", process},
                                  {"ts", change.at * 1e6},
                                  {"args", QJsonObject{{"bytes", qint64(change.bytes)}}}});
    }
}

} // namespace

std::string comparisonTrace(const Comparison& comparison)
{
    QJsonArray events;
    int process = 0;
    for (const LaneResult& lane : comparison.lanes) {
        if (lane.trace)
            addLane(events, lane, ++process, comparison.backend != "cpu");
    }
    const QJsonObject about{{"device", QString::fromStdString(comparison.device)},
                            {"input", QString::fromStdString(comparison.input)},
                            {"recipe", QString::fromStdString(comparison.recipe)}};
    return QJsonDocument({{"traceEvents", events}, {"displayTimeUnit", "ns"}, {"otherData", about}})
        .toJson(QJsonDocument::Compact)
        .toStdString();
}

} // namespace slicewise
