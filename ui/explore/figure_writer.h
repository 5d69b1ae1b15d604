#pragma once

#include "app/explore/explorer.h"
#include "app/window/export_queue.h"
#include "ui/canvas/picture_renderer.h"

namespace slicewise {

struct FigureLabels {
    bool hasScaleBar = true;
    bool hasStamp = true; // The time, and in a movie through Z the depth.
    bool hasChannelNames = true;
};

// What Explore shows now, to be drawn with one pixel for each of the result's.
struct Figure {
    StackInfo stack;
    PictureStyle style;
    FrameCaption caption;
    double depthShare = 0;
    int frame = 0;
    int level = 0;
    std::string patientSides;
    FigureLabels labels;
    std::optional<StackAxis> movieAxis;
    double framesPerSecond = 0;
};

// For ExportOrder::draw.
std::unique_ptr<PlaneWriter> openFigureWriter(const Figure& figure, ExportPlan& job);

} // namespace slicewise
