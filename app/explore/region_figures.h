#pragma once

#include "app/explore/drawn_region.h"
#include "app/io/plane_source.h"

#include <cmath>

namespace slicewise {

// Of the values in a region that are numbers.
struct RegionFigures {
    double count = 0;
    double mean = NAN;
    double deviation = NAN; // With n - 1, as MATLAB's std and ImageJ have it.
    double least = NAN;
    double most = NAN;
};

// For each region, those of each channel. A colour pixel's samples count as channels.
using FiguresOfPlace = std::vector<std::vector<RegionFigures>>;

// Appends the figures of one channel, whose whole plane is on the host.
void addFiguresOf(const Plane& pixels, const std::vector<DrawnRegion>& regions,
                  FiguresOfPlace& figures);

// Reads the source's own values at that slice and frame. Stops early if asked to.
FiguresOfPlace measureRegions(const PlaneSource& source, const std::vector<DrawnRegion>& regions,
                              Position at, const std::function<bool()>& isToStop);

} // namespace slicewise
