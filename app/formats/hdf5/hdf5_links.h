#pragma once

#include "app/formats/hdf5/hdf5_handle.h"

#include <string>
#include <vector>

namespace slicewise {

struct Hdf5Links {
    std::vector<std::string> files;          // Wherever HDF5 may look for them.
    std::vector<std::string> missingSources; // HDF5 reads their parts as the fill value.
};

// The other files that data sets are read from: by external links, as the sources of a virtual data
// set, or as its raw storage.
Hdf5Links followLinks(hid_t file, const std::vector<std::string>& dataSets);

} // namespace slicewise
