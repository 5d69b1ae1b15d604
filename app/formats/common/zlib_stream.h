#pragma once

#include "app/io/input_file.h"

namespace slicewise {

enum class StreamState { Whole, Unfinished, Damaged };

// Inflates these bytes for the sake of their checksum. libtiff and matio stop before it, once they
// have as much as they expect.
StreamState checkZlibStream(const InputFile& file, std::uint64_t offset, std::uint64_t bytes);

} // namespace slicewise
