#include "app/report/comparison_report.h"
#include "app/report/csv.h"

#include <fmt/core.h>

namespace slicewise {
std::string comparisonCsv(const Comparison& comparison)
{
    std::string csv = "strategy,input,recipe,device,backend,date,slices,samples,median_ms,low_ms,"
                      "high_ms,setup_ms";
    for (const auto& phase : phaseNames.entries)
        csv += fmt::format(",{}_ms", phase.name);
    csv += ",overlap_ms,allocations,frees,bytes_uploaded,bytes_downloaded,peak_bytes,digest,"
           "once_median_ms,once_low_ms,once_high_ms,dropped_samples\r\n";

    for (const LaneResult& lane : comparison.everyStrategy()) {
        if (lane.samples == 0)
            continue;
        for (const std::string& text : {lane.strategy.name, comparison.input, comparison.recipe,
                                        comparison.device, comparison.backend, comparison.date})
            csv += csvCell(text) + ',';
        csv += fmt::format("{},{}", comparison.slices, lane.samples);
        const auto addTime = [&](double seconds) { csv += fmt::format(",{:.6f}", 1000 * seconds); };
        for (const double seconds :
             {lane.wall.median, lane.wall.low, lane.wall.high, lane.setupSeconds})
            addTime(seconds);
        for (const auto& phase : phaseNames.entries)
            addTime(lane.phases[phase.value]);
        addTime(lane.overlap);
        csv += fmt::format(",{},{},{},{},{},{}", lane.counts.allocations, lane.counts.frees,
                           lane.counts.bytesUploaded, lane.counts.bytesDownloaded, lane.peakBytes,
                           csvCell(lane.digest));
        for (const double seconds : {lane.once.median, lane.once.low, lane.once.high})
            addTime(seconds);
        csv += fmt::format(",{}\r\n", lane.droppedSamples);
    }
    return csv;
}

} // namespace slicewise
