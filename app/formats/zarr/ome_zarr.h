#pragma once

#include "app/formats/format.h"
#include "app/formats/zarr/zarr_node.h"

namespace slicewise {

inline constexpr const char* zarrRecordKey = "slicewise";

bool isOmeImage(const ZarrNode& group);

// A group with multiscales, at the level that the options name.
NewSource openOmeImage(const ZarrNode& group, const Opening& opening);

// The letter of an axis that has such a name, or 0.
char axisLetterFor(const QString& name);

} // namespace slicewise
