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

QJsonObject laneJson(const LaneResult& lane)
{
    QJsonObject phases;
    for (const auto& phase : phaseNames.entries)
        phases[text(std::string(phase.name))] = milliseconds(lane.phases[phase.value]);
    const QJsonObject wall{{"median", milliseconds(lane.wall.median)},
                           {"low", milliseconds(lane.wall.low)},
                           {"high", milliseconds(lane.wall.high)}};
    return {
        {"name", text(lane.strategy.name)},
        {"samples", lane.samples},
        {"wall_ms", wall},
        {"setup_ms", milliseconds(lane.setupSeconds)},
        {"phases_ms", phases},
        {"timer_overhead_ms", milliseconds(lane.timerOverhead)},
        {"allocations", qint64(lane.counts.allocations)},
        {"frees", qint64(lane.counts.frees)},
        {"setup_allocations", qint64(lane.setupAllocations)},
        {"bytes_uploaded", qint64(lane.counts.bytesUploaded)},
        {"bytes_downloaded", qint64(lane.counts.bytesDownloaded)},
        {"peak_bytes", qint64(lane.peakBytes)},
        {"digest", text(lane.digest)},
    };
}

} // namespace

QJsonObject comparisonJson(const Comparison& comparison)
{
    const Verdict verdict = judge(comparison);
    QJsonArray strategies;
    for (const LaneResult& lane : comparison.lanes)
        strategies.append(laneJson(lane));
    const QJsonValue winner =
        verdict.winner ? text(comparison.lanes[*verdict.winner].strategy.name) : QJsonValue();
    return {
        {"version", 1},
        {"backend", text(comparison.backend)},
        {"device", text(comparison.device)},
        {"input", text(comparison.input)},
        {"recipe", text(comparison.recipe)},
        {"slices", comparison.slices},
        {"slices_in_stack", comparison.slicesInStack},
        {"identical", verdict.identical},
        {"verdict", text(verdict.text())},
        {"winner", winner},
        {"strategies", strategies},
    };
}

} // namespace slicewise
