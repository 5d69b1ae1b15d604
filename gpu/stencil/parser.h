#pragma once

#include "gpu/core/stencil.h"
#include "gpu/stencil/stencil_error.h"

#include <map>

namespace slicewise {

inline constexpr std::size_t longestStencil = 2000; // Bytes.
inline constexpr int deepestNesting = 32;
inline constexpr int largestOffset = 1000;
inline constexpr std::size_t mostParameters = 16;

using ParameterValues = std::map<std::string, double>;

// A parameter without a value is 1, and a value without a parameter is ignored.
// Throws StencilError.
Stencil parseStencil(const std::string& text, const ParameterValues& values = {});

ParameterValues valuesOf(const Stencil& stencil);

} // namespace slicewise
