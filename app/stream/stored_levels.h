#pragma once

#include "app/io/input.h"

namespace slicewise {

// A coarser level of an open stack.
struct StoredLevel {
    SourcePointer
        alongStack;    // With the stack's own planes: each is the nearest slice of the level.
    SourcePointer own; // With the level's slices. Null if the selection cuts through them.
};

// Whether a view should read only the level and the box that it shows. A camera's frame is still
// read whole, so that its result is always exact.
bool hasLargePlanes(const StackInfo& stack);

// The levels after the one that the source is, as far as they open. There are none unless its
// planes or its volumes are large. They have NaN in the place of no data.
std::vector<StoredLevel> openCoarserLevels(const Input& input, const SourcePointer& source);

// Of one channel at one time.
double volumeBytesOf(const StackInfo& stack);
inline constexpr double largeVolumeBytes = 1 << 30;

} // namespace slicewise
