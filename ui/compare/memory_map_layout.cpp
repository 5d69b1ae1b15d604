#include "ui/compare/memory_map_layout.h"

namespace slicewise {

std::vector<MapBand> layOutMemoryMap(std::span<const LaneResult> lanes, const QRectF& area)
{
    std::vector<MapBand> bands;
    double widest = 1;
    double tallest = 1;
    std::size_t mostArrays = 1;
    for (const LaneResult& lane : lanes) {
        const auto isAlike = [&](const MapBand& band) {
            return band.kind == lane.strategy.arrays && band.layout == lane.strategy.layout;
        };
        if (lane.arrays.empty() || std::ranges::any_of(bands, isAlike))
            continue;
        bands.push_back(
            {lane.strategy.arrays, lane.strategy.layout, totalsOf(lane.arrays), {}, {}});
        double width = 0;
        for (const GridArray& array : lane.arrays) {
            bands.back().arrays.push_back({array, {}, {}});
            width += static_cast<double>(array.pitch);
            tallest = std::max<double>(tallest, array.rows);
        }
        widest = std::max(widest, width);
        mostArrays = std::max(mostArrays, lane.arrays.size());
    }

    constexpr double betweenBands = 5;
    // Between allocations.
    const double gap = std::min(4.0, area.width() / 8 / static_cast<double>(mostArrays));
    const double bandHeight =
        area.height() / static_cast<double>(std::max<std::size_t>(bands.size(), 1));
    const double perByte = (area.width() - gap * static_cast<double>(mostArrays)) / widest;
    const double perRow = (bandHeight - betweenBands) / tallest;
    double top = area.top();
    for (MapBand& band : bands) {
        band.place = {area.left(), top, area.width(), bandHeight - betweenBands};
        double left = area.left();
        for (auto& [array, pixels, padding] : band.arrays) {
            const double height = array.rows * perRow;
            pixels = {left, band.place.bottom() - height,
                      static_cast<double>(array.rowBytes) * perByte, height};
            padding = {pixels.right(), pixels.top(),
                       static_cast<double>(array.pitch - array.rowBytes) * perByte, height};
            left = padding.right() + (band.kind == Arrays::Separate ? gap : 0);
        }
        top += bandHeight;
    }
    return bands;
}

} // namespace slicewise
