#pragma once

#include "app/io/convert.h"
#include "app/io/plane_source.h"

namespace gdcm {
class DataSet;
}

namespace slicewise {

// For each frame: its slope and intercept, its dose scaling, or its real-world mapping.
std::vector<Rescale> rescalesOf(const gdcm::DataSet& tags, int frames);

// Applies the modality table, which stands for slope and intercept, if the file has one.
NewSource withModalityTable(NewSource source, const gdcm::DataSet& tags, const std::string& path);

// Whether its palette only shows the stored values, from dark to bright in one hue.
bool hasRampPalette(const gdcm::DataSet& tags);

bool showsInverted(const gdcm::DataSet& tags);
Calibration calibrationOf(const gdcm::DataSet& tags);
std::optional<std::array<double, 2>> windowOf(const gdcm::DataSet& tags);
SeriesPlace placeOf(const gdcm::DataSet& tags, int frames);

// 0 if it is absent. For tags of group 0028 that hold an unsigned short.
int imageNumberOf(const gdcm::DataSet& tags, std::uint16_t element);
int framesOf(const gdcm::DataSet& tags);

} // namespace slicewise
