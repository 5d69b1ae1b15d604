#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/mistake.h"
#include "gpu/expression/stencil.h"

#include <map>

namespace slicewise {

inline constexpr std::size_t longestStencil = 2000; // Bytes.
inline constexpr int deepestNesting = 32;
inline constexpr int largestOffset = 1000;
inline constexpr std::size_t mostParameters = 16;
inline constexpr std::size_t mostArrays = 16; // In a whole recipe.

enum class UnknownNames {
    Refused,
    StartAtOne, // They become parameters. This is only for where the user sees each one's value.
};

// A name that has a value is that parameter, even if it is also a constant. A value without a
// parameter is ignored. Throws Mistake.
Stencil parseStencil(const std::string& text, const ParameterValues& values = {},
                     UnknownNames unknownNames = UnknownNames::Refused);

ParameterValues valuesOf(const Stencil& stencil);

// Throws UsageError unless a stencil could read an array of this name.
void requireArrayName(const std::string& name);

} // namespace slicewise
