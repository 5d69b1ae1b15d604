#pragma once

#include "gpu/core/error.h"

#include <string>

namespace slicewise {

// Some bytes of a stencil's text. An empty one is where something is missing.
struct TextPlace {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct StencilError : UsageError {
    StencilError(const std::string& sentence, TextPlace where) : UsageError(sentence), place(where)
    {
    }

    TextPlace place;
};

} // namespace slicewise
