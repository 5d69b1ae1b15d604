#pragma once

#include "app/io/input_file.h"
#include "app/io/stored_type.h"

#include <vector>

namespace slicewise {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyHeader {
    StoredType type;
    bool isFortranOrder = false;
    std::vector<std::uint64_t> shape;
    std::uint64_t dataOffset = 0;
    std::string comment = {}; // What follows a # after the dictionary.
};

NpyHeader readNpyHeader(const InputFile& file);

// Everything before the data of a C-ordered array.
std::string npyHeaderText(PixelType type, const std::vector<std::uint64_t>& shape,
                          const std::string& comment = {});

} // namespace slicewise
