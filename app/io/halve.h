#pragma once

// What the levels of a multiscale output need of a host plane.

#include "gpu/core/arithmetic.h"
#include "gpu/core/host_stack.h"

namespace slicewise {

// Odd sides are rounded up.
Shape halfOf(const Shape& shape);

// Each pixel is the mean of two by two, or else the first of them.
HostStack halved(const Plane& plane, bool picksFirst);

// Low is above high if the plane has no finite value.
Range<double> finiteRangeOf(const Plane& plane);

} // namespace slicewise
