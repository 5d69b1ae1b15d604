#include "app/formats/common/palette.h"

#include <algorithm>
#include <span>

namespace slicewise {
namespace {

using Entry = Palette::value_type;

int brightnessOf(const Entry& entry)
{
    return std::ranges::max(entry);
}

bool haveOneHue(std::span<const Entry> entries)
{
    constexpr int rounding = 2;
    const Entry hue = std::ranges::max(entries, {}, brightnessOf);
    return std::ranges::all_of(entries, [&](const Entry& entry) {
        return std::ranges::equal(entry, hue, [&](int own, int brightest) {
            return std::abs(own * brightnessOf(hue) - brightest * brightnessOf(entry))
                   <= rounding * brightnessOf(hue);
        });
    });
}

} // namespace

PaletteKind kindOfPalette(const Palette& palette)
{
    // The ends of a long ramp may have colours of their own, to mark saturated pixels.
    constexpr std::size_t longRamp = 256;
    const std::size_t ends = palette.size() >= longRamp ? 1 : 0;
    const std::span inner = std::span(palette).subspan(ends, palette.size() - 2 * ends);
    if (!inner.empty() && haveOneHue(inner)) {
        const int rise = brightnessOf(inner.back()) - brightnessOf(inner.front());
        if (rise > 0 && std::ranges::is_sorted(inner, std::less(), brightnessOf))
            return PaletteKind::RisingRamp;
        // A few colours followed by unused black entries are no ramp.
        if (rise < 0 && std::ranges::is_sorted(inner, std::greater(), brightnessOf)
            && (inner.size() <= 2 || brightnessOf(inner[inner.size() / 2]) > 0))
            return PaletteKind::FallingRamp;
    }
    return isGrey(palette) ? PaletteKind::Greys : PaletteKind::Colours;
}

bool isGrey(const Palette& palette)
{
    return std::ranges::all_of(
        palette, [](const Entry& entry) { return std::ranges::count(entry, entry[0]) == 3; });
}

} // namespace slicewise
