#pragma once

#include "app/formats/format.h"

namespace slicewise {

// Null if the description is not OME's, or is of no use. The warning then says why.
NewSource openOmeTiff(const Opening& opening, const std::string& description, std::string& warning);

} // namespace slicewise
