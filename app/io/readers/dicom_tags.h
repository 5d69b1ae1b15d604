#pragma once

#include "app/io/convert.h"
#include "app/io/stack_info.h"

namespace gdcm {
class DataSet;
}

namespace slicewise {

// From the frame's functional group, else the shared group, else the top level.
std::vector<Rescale> rescalesOf(const gdcm::DataSet& tags, int frames);

Calibration calibrationOf(const gdcm::DataSet& tags);
SeriesPlace placeOf(const gdcm::DataSet& tags);

// 0 if it is absent. For tags of group 0028 that hold an unsigned short.
int imageNumberOf(const gdcm::DataSet& tags, std::uint16_t element);
int framesOf(const gdcm::DataSet& tags);

// Whether its frames are steps in time, as in a cine loop.
bool isCine(const gdcm::DataSet& tags);

} // namespace slicewise
