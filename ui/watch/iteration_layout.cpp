#include "ui/watch/iteration_layout.h"

#include <algorithm>

namespace slicewise {

// A column starts at a bin in which an iteration starts, and is wide enough that a part of one does
// not sway its mean. The loop's last bin is left out, since what follows the loop is in it too.
IterationLayout layOutIterations(const watch::ProcessReport& process)
{
    constexpr std::size_t fewestBins = 4;
    IterationLayout layout;
    std::optional<IterationLayout::Column> open;
    std::uint64_t iterations = 0;
    std::vector<double> totals;
    for (std::size_t i = 0; i < process.bins.size(); ++i) {
        const auto& bin = process.bins[i];
        if (open && bin.iterations > 0 && i - open->firstBin >= fewestBins) {
            open->endBin = i;
            for (const auto& phase : phaseNames.entries)
                open->seconds[phase.value] /= static_cast<double>(iterations);
            totals.push_back(layout.columns.emplace_back(*open).seconds.total());
            open.reset();
        }
        if (!open && bin.iterations > 0) {
            open = {i, i, {}};
            iterations = 0;
        }
        if (!open)
            continue;
        iterations += bin.iterations;
        for (const auto& phase : phaseNames.entries)
            open->seconds[phase.value] += bin.seconds[phase.value];
    }
    std::ranges::sort(totals);
    if (!totals.empty())
        layout.usualMost = std::max(1e-9, std::min(totals.back(), 2 * totals[totals.size() / 2]));
    return layout;
}

} // namespace slicewise
