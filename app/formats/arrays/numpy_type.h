#pragma once

#include "app/io/input_file.h"
#include "app/io/stored_type.h"

namespace slicewise {

// The type that NumPy spells so, such as "<u2". The file fails if that is no plain number.
StoredType numpyTypeNamed(std::string_view text, const InputFile& file);

std::string numpyNameOf(PixelType type);

} // namespace slicewise
