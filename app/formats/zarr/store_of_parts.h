#pragma once

#include "app/io/plane_writer.h"

namespace slicewise {

// Writes one part's chunks into a store that other parts write too. Whichever finishes last writes
// the metadata, without which no program opens the store.
std::unique_ptr<PlaneWriter> openPartOfStore(const OutputRequest& request);

// Throws OutputError if something else lies there, such as the store of another job.
bool isStoreOfPartsWhole(const OutputRequest& request);

} // namespace slicewise
