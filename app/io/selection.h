#pragma once

#include "app/io/input.h"

#include <functional>

namespace slicewise {

// Plane i is the source's plane indexOf(i), and keeps its position.
NewSource pickPlanes(SourcePointer source, int count, std::function<int(int)> indexOf);
NewSource pickListed(SourcePointer source, std::vector<int> indices);

// The first source, with the pixels of the second one's planes in the place of its own.
NewSource standIn(SourcePointer source, SourcePointer pixels, std::function<int(int)> indexOf);

// The same box of each plane. The planes must be of one size.
NewSource pickBox(SourcePointer source, const PixelBox& box);

// Those of the source's planes, sorted into a stack by where they lie. Only the order of the
// positions counts. If they leave holes, the stack is irregular.
struct PlacedPlane {
    int index = 0;
    Position at;
    int weight = 1;
};
NewSource placePlanes(SourcePointer source, std::vector<PlacedPlane> planes);

// What can be read of a stack that promised more, with a note that gives both counts.
NewSource keepWholePlanes(NewSource source, std::uint64_t held, const std::string& path);

// Throws UsageError if nothing is left.
NewSource select(NewSource source, const Selection& selection, const std::string& name);

} // namespace slicewise
