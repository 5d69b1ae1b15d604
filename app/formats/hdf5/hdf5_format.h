#pragma once

#include "app/formats/format.h"

namespace slicewise {

// Opens a version 7.3 MAT file of hdf5storage's or h5py's, whose classes matio cannot read. Null
// for any other file. Only a helper process may call this.
NewSource openForeignMat(const Opening& opening);

} // namespace slicewise
