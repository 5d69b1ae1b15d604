#pragma once

#include <array>

namespace slicewise {

// For channels that state no colour. They are 0xRRGGBB, and the first two stay apart for
// colour-blind eyes.
inline constexpr std::array<unsigned, 8> channelTints{0xFF00FF, 0x00FF00, 0x0080FF, 0xFFB000,
                                                      0x00FFFF, 0xFF4040, 0xFFFF00, 0xFFFFFF};

} // namespace slicewise
