#pragma once

#include <QColor>

#include <array>
#include <vector>

namespace slicewise {

struct ColourMap {
    std::string name;
    std::array<QColor, 33> colours; // Evenly spaced, as the shader has them.

    QColor at(double level) const;
};

const std::vector<ColourMap>& allColourMaps();

// Returns the grey map if there is no map of that name.
const ColourMap& colourMapNamed(const std::string& name);

// No colour map has the colour of NaN.
inline const QColor nanColour(0x9A, 0x5B, 0x13);

} // namespace slicewise
