#pragma once

// Imaris and BigDataViewer keep a volume for each time point, channel and resolution level.

#include "app/formats/hdf5/hdf5_data_set.h"
#include "app/formats/hdf5/hdf5_listing.h"

namespace slicewise {

// All volumes of one level. Null for another kind of file, or if the user names a data set.
// The names of the data sets that it reads are added to the list.
NewSource openVolumes(const Opening& opening, hid_t file, const std::vector<ListedArray>& arrays,
                      std::vector<std::string>& dataSets);

// A data set's lengths, without the padding of Imaris.
Extents trueLengthsOf(hid_t file, const ListedArray& array);

// A data set's type. BigDataViewer and netCDF may keep unsigned values in a signed type.
StoredType trueTypeOf(hid_t file, const std::string& name, const Hdf5DataSet& set);

} // namespace slicewise
