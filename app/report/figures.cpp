#include "app/report/figures.h"

#include <fmt/core.h>

namespace slicewise {

std::string slicesUsedText(const Comparison& comparison)
{
    std::string all = countText(comparison.slicesInStack, "slice")
                      + (comparison.isOneChannel ? " of the first channel" : "");
    if (comparison.slices == comparison.slicesInStack)
        return all;
    return fmt::format("the first {} of {}", countText(comparison.slices), all);
}

std::string backendText(const std::string& backend)
{
    return backend == "cuda" ? "CUDA" : "CPU";
}

std::uint32_t phaseRgb(Phase phase)
{
    constexpr std::array<std::uint32_t, phaseNames.entries.size()> colours{
        0xE69F00, 0x56B4E9, 0x009E73, 0x0072B2, 0xD55E00, 0x7A828E};
    return colours.at(static_cast<std::size_t>(phase));
}

std::string standingText(const Comparison& comparison, const LaneResult& lane)
{
    const LaneResult* rival = nullptr;
    for (const LaneResult& other : comparison.lanes) {
        if (&other != &lane && other.samples > 0
            && (!rival || other.once.median < rival->once.median))
            rival = &other;
    }
    if (!rival || lane.samples == 0 || !lane.isComplete() || !rival->isComplete())
        return {};
    if (isClearlyLess(rival->once, lane.once))
        return ratioText(lane.once.median / rival->once.median) + " slower";
    return isClearlyLess(lane.once, rival->once) ? "ahead"
           : areClose(lane.once, rival->once)    ? "level"
                                                 : "too noisy";
}

} // namespace slicewise
