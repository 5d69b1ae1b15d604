#pragma once

#include <array>
#include <vector>

namespace slicewise {

using Palette = std::vector<std::array<int, 3>>; // Red, green and blue, from 0 to 255.

enum class PaletteKind {
    RisingRamp, // From dark to bright in one hue. It only shows the indices, which are the data.
    FallingRamp,
    Greys, // In no order, so the greys are the data.
    Colours,
};

PaletteKind kindOfPalette(const Palette& palette);
bool isGrey(const Palette& palette);

inline bool isRamp(PaletteKind kind)
{
    return kind == PaletteKind::RisingRamp || kind == PaletteKind::FallingRamp;
}

} // namespace slicewise
