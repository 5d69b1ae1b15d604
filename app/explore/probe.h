#pragma once

#include "app/explore/explore_report.h"

namespace slicewise {

// Reads true values from a layer, at places that are given in fractions of its source.
class Probe {
public:
    Probe(const Plane& plane, const Region& extent) : m_plane(plane), m_extent(extent) { }

    // A patch is empty outside the layer.
    Patch at(Analyst& analyst, Point point) const;
    Patch within(Analyst& analyst, const Region& region) const;
    // The values are about a pixel apart, and include both ends of the line. Beyond the layer they
    // are NaN.
    std::vector<double> along(Analyst& analyst, const Line& line) const;

    // The nearest pixel.
    PixelBox pixelAt(Point point) const;
    // Gives a region of the source in fractions of the layer itself.
    Region ownPartOf(const Region& region) const;

private:
    Point inPixels(Point point) const;

    Plane m_plane;
    Region m_extent;
};

} // namespace slicewise
