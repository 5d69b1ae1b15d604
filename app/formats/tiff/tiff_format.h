#pragma once

#include "app/formats/format.h"

namespace slicewise {

// TIFF and BigTIFF, by the conventions of ImageJ, OME, tifffile and the makers of instruments.
Format tiffFormat();
Writer tiffWriter();

// An XML file that describes a set of OME-TIFF files.
Format omeCompanionFormat();

} // namespace slicewise
