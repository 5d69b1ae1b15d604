#pragma once

#include "app/formats/arrays/array_source.h"

namespace slicewise {

// Copies a box of values between two arrays. Strides are in values, and 0 repeats one.
void copySlab(const std::byte* from, const Extents& fromStrides, std::byte* to,
              const Extents& toStrides, const Extents& lengths, std::size_t valueBytes);

} // namespace slicewise
