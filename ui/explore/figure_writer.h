#pragma once

#include "app/explore/explorer.h"
#include "app/window/export_queue.h"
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
    std::optional<FigureLayer> underlay; // The source, if the result lies over it.
    std::vector<DrawnRegion> regions;
    double depthShare = 0;
    int frame = 0;
    int level = 0;
    std::string patientSides;
    FigureLabels labels;
    std::optional<StackAxis> movieAxis;
    double framesPerSecond = 0;
};

// For ExportOrder::draw. The extent is the part of the source that the result covers.
std::unique_ptr<PlaneWriter> openFigureWriter(const Figure& figure, const Region& extent,
                                              ExportPlan& job);

} // namespace slicewise
