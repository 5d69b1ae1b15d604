#pragma once

#include "gpu/core/plane.h"

namespace slicewise::cuda {

// Makes this card the thread's current one, and returns the one before. It ignores any failure.
int switchCard(int card) noexcept;

// Managed and pinned memory lie in both places.
bool liesIn(Place place, const void* data, int card);

} // namespace slicewise::cuda
