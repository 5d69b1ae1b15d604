#pragma once

#include <string>

namespace slicewise {

// One spelling for each unit of length: "um" and "Microns" become "µm". Others stay as they are.
std::string usualUnit(const std::string& unit);

// "micrometer" for "µm". Units that are not known stay as they are.
std::string speltOut(const std::string& unit);

// How many of the second unit of length make the first, or 0 if either is unknown.
double lengthOf(const std::string& unit, const std::string& inUnit);

// The seconds in one such unit, or 0 if it is no unit of time.
double secondsIn(const std::string& unit);

} // namespace slicewise
