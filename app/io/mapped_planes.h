#pragma once

#include "app/io/plane_source.h"

#include <functional>

namespace slicewise {

// Fills the second plane from the first, which is the source's plane of that index, or a box of it
// if the source is tiled.
using PlaneMap = std::function<void(const Plane& from, const Plane& to, int index)>;

// The source's planes, each changed as it is read. The shape is that of the first.
NewSource mapPlanes(SourcePointer source, const Shape& shape, PlaneMap map);

// The type must hold what the function gives.
NewSource mapValues(SourcePointer source, PixelType type, std::function<double(double)> function);

// For arithmetic: in a floating-point type, with NaN where the source has its no-data value.
SourcePointer withNoDataAsNan(SourcePointer source);

} // namespace slicewise
