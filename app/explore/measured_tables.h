#pragma once

// Measurements as text for a spreadsheet: with commas for a file, and with tabs for the clipboard.

#include "app/explore/region_measurer.h"

namespace slicewise {

// Of a channel, or of one sample of it in a stack of colours.
std::string nameOfMeasured(const StackInfo& stack, int index);

// A row for each region, place and channel.
std::string regionsTable(const Explorer& explorer, const RegionMeasurer& measurer, char separator);

// A row for each point of the line profile, on each side that is shown.
std::string profileTable(const Explorer& explorer, char separator);

} // namespace slicewise
