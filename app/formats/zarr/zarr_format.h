#pragma once

#include "app/formats/format.h"

namespace slicewise {

// Until its last part is there, a store of parts has this folder in place of its metadata.
inline constexpr const char* partsFolder = ".slicewise-parts";
inline constexpr const char* partsJobFile = ".slicewise-parts/job.json";

// Those of the store's parts that have not finished.
std::vector<int> unfinishedParts(const std::string& store, int count);

Writer zarrWriter();

} // namespace slicewise
