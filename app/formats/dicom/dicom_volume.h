#pragma once

#include "app/io/selection.h"

namespace slicewise {

struct DicomFrame {
    const SeriesPlace* file = nullptr;
    int fileNumber = 0;
    int inFile = 0;

    const FramePlace& place() const { return file->frames[inFile]; }
};

// The distance of a frame's position along that normal, or 0 if it has no position.
double depthOf(const FramePlace& frame, const std::array<double, 3>& normal);

bool areParallel(const FramePlace& first, const FramePlace& second);

// Gives the frames of one series their channels, slices and times. They are the source's planes,
// in the order of their files' instance numbers.
NewSource arrangeFrames(SourcePointer planes, const std::vector<DicomFrame>& frames,
                        const std::string& name);

} // namespace slicewise
