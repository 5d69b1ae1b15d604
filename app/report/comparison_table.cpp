#include "app/report/comparison_report.h"

#include "app/report/figures.h"
#include "gpu/lab/verdict.h"

#include <fmt/format.h>

namespace slicewise {

std::string comparisonTable(const Comparison& comparison)
{
    std::string text = fmt::format("Device  {} ({} back end)\nInput   {}, {}\nRecipe  {}\n\n",
                                   comparison.device, backendText(comparison.backend),
                                   comparison.input, slicesUsedText(comparison), comparison.recipe);
    const auto addRow = [&](const std::string& label, const auto& cell) {
        text += fmt::format("{:<22}", label);
        for (const LaneResult& lane : comparison.lanes)
            text += fmt::format("{:>22}", cell(lane));
        text += '\n';
    };
    const auto perSlice = [&](double seconds) { return durationText(seconds / comparison.slices); };

    addRow("", [](auto& lane) { return lane.strategy.name; });
    addRow("One pass (median)", [](auto& lane) { return durationText(lane.wall.median); });
    addRow("  95% interval", [](auto& lane) {
        return durationText(lane.wall.low) + " - " + durationText(lane.wall.high);
    });
    addRow("  samples", [](auto& lane) { return countText(lane.samples); });
    addRow("  allocations", [](auto& lane) { return countText(lane.counts.allocations); });
    addRow("  frees", [](auto& lane) { return countText(lane.counts.frees); });
    addRow("  uploaded", [](auto& lane) { return bytesText(lane.counts.bytesUploaded); });
    addRow("  downloaded", [](auto& lane) { return bytesText(lane.counts.bytesDownloaded); });
    addRow("One slice", [&](auto& lane) { return perSlice(lane.wall.median); });
    addRow("One slice with timers", [&](auto& lane) { return perSlice(lane.phases.total()); });
    for (const auto& phase : phaseNames.entries) {
        addRow("  " + std::string(phase.name),
               [&](auto& lane) { return perSlice(lane.phases[phase.value]); });
    }
    addRow("Set-up", [](auto& lane) { return durationText(lane.setupSeconds); });
    addRow("Peak memory", [](auto& lane) { return bytesText(lane.peakBytes); });
    addRow("Digest", [](auto& lane) { return lane.digest.substr(0, 16); });

    const Verdict verdict = judge(comparison);
    return text + "\n" + verdict.headline + "\n" + verdict.advice + "\n";
}

} // namespace slicewise
