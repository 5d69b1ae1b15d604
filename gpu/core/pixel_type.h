#pragma once

#include "gpu/core/portable.h"
#ifndef __CUDACC_RTC__ // Generated kernels read this header too, and have no text.
#include "gpu/core/names.h"
#endif

#include <cstdint>

namespace slicewise {

enum class PixelType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64 };

#ifndef __CUDACC_RTC__
inline constexpr Names<PixelType, 8> pixelTypeNames{{{
    {PixelType::UInt8, "uint8"},
    {PixelType::Int8, "int8"},
    {PixelType::UInt16, "uint16"},
    {PixelType::Int16, "int16"},
    {PixelType::UInt32, "uint32"},
    {PixelType::Int32, "int32"},
    {PixelType::Float32, "float32", {"single"}},
    {PixelType::Float64, "float64", {"double"}},
}}};
#endif

// Calls visitor with a zero of the C++ type that stores such pixels.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
SLICEWISE_PORTABLE auto visitType(PixelType type, Visitor&& visitor)
{
    switch (type) {
    case PixelType::UInt8: // NOLINT(bugprone-branch-clone): the argument types differ.
        return visitor(std::uint8_t{});
    case PixelType::Int8:
        return visitor(std::int8_t{});
    case PixelType::UInt16:
        return visitor(std::uint16_t{});
    case PixelType::Int16:
        return visitor(std::int16_t{});
    case PixelType::UInt32:
        return visitor(std::uint32_t{});
    case PixelType::Int32:
        return visitor(std::int32_t{});
    case PixelType::Float32:
        return visitor(float{});
    default:
        return visitor(double{});
    }
}

SLICEWISE_PORTABLE std::size_t sizeOf(PixelType type)
{
    return visitType(type, [](auto pixel) { return sizeof(pixel); });
}

// Calls visitor with a zero of the unsigned integer that has the size of such pixels.
template <class Visitor>
void visitBits(PixelType type, Visitor&& visitor)
{
    const std::size_t size = sizeOf(type);
    if (size == 1)
        return visitor(std::uint8_t{});
    if (size == 2)
        return visitor(std::uint16_t{});
    return size == 4 ? visitor(std::uint32_t{}) : visitor(std::uint64_t{});
}

SLICEWISE_PORTABLE bool isInteger(PixelType type)
{
    return type != PixelType::Float32 && type != PixelType::Float64;
}

// A float cannot hold every value of these types.
SLICEWISE_PORTABLE bool needsDouble(PixelType type)
{
    return type == PixelType::Float64 || type == PixelType::UInt32 || type == PixelType::Int32;
}

} // namespace slicewise
