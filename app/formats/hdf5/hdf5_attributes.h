#pragma once

// The attributes of an HDF5 object. One that is absent, or of another kind, gives an empty value.

#include "app/formats/hdf5/hdf5_handle.h"

#include <QStringList>

namespace slicewise {

QStringList textsIn(hid_t object, const char* attribute);

// Imaris keeps a text as a list of its letters.
QString textIn(hid_t object, const char* attribute);

std::vector<double> numbersIn(hid_t object, const char* attribute);

// A letter for each axis of a data set, from its labels, dimension scales, axis tags or interlace
// mode. Empty if it has none of these.
std::string statedAxesOf(hid_t dataSet, std::size_t rank);

} // namespace slicewise
