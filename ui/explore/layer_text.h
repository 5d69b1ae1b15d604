#pragma once

#include "app/explore/explorer.h"

namespace slicewise {

QString titleOf(Role role);

// One side's size and type, and whatever else is worth saying of that side now.
QString captionOf(const Explorer& explorer, int side);

// The position and the values under the pointer, or nothing.
QString readOutOf(const Explorer& explorer);

// The largest difference from the pinned result and its RMS, or nothing if none is pinned.
QString differenceOf(const Explorer& explorer);

} // namespace slicewise
