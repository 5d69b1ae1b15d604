#pragma once

#include "app/explore/explorer.h"
#include "ui/explore/figure_colours.h"

namespace slicewise {

struct FigureLabels {
    bool hasScaleBar = true;
    bool hasStamp = true; // The time, and in a movie through Z the depth.
    bool hasChannelNames = true;
    bool hasRegions = true;
};

// What Explore shows now, to be drawn with one pixel for each of the result's.
struct Figure {
    SourcePointer source;
    FigureLayer result;
    std::optional<FigureLayer> underlay; // The source or the pinned result, in Overlay.
    std::vector<DrawnRegion> regions;
    double depthShare = 0;
    int frame = 0;
    int level = 0;
    std::string patientSides;
    FigureLabels labels;
    std::optional<StackAxis> movieAxis;
    double framesPerSecond = 0;
};

} // namespace slicewise
