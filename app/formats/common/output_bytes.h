#pragma once

#include "gpu/core/plane.h"

#include <span>
#include <string>

namespace slicewise {

inline std::span<const std::byte> bytesOf(const Batch& planes)
{
    return {planes.first.data, planes.shape().bytes() * planes.count};
}

inline std::span<const std::byte> bytesOf(const std::string& text)
{
    return std::as_bytes(std::span(text));
}

// Appends the number's bytes, which are little-endian as this machine is.
template <class Number>
void append(std::string& bytes, Number number)
{
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

} // namespace slicewise
