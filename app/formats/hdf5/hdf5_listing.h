#pragma once

#include "app/formats/arrays/array_axes.h"
#include "app/formats/hdf5/hdf5_handle.h"

namespace slicewise {

struct Hdf5Listing {
    std::vector<ListedArray> arrays;
    std::vector<std::string> missingFiles; // Files that links lead to, and that cannot be opened.
};

// The file's data sets, with those that it links to in other files. Nothing if it is damaged.
std::optional<Hdf5Listing> listDataSets(hid_t file);

std::optional<PixelType> pixelTypeOf(hid_t type);

// Whether a MAT file's variables name their classes with padding, as MATLAB and matio never do.
bool hasPaddedMatClasses(hid_t file);

// Whether a data set of a MAT file holds a variable's numbers, and not text or bookkeeping.
bool isMatArray(hid_t file, const std::string& name);

} // namespace slicewise
