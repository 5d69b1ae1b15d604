#pragma once

#include "gpu/core/pixel_type.h"

#include <cstddef>

namespace slicewise {

// Keeps every index within a row or a column inside an int. Offsets into a plane are 64-bit.
inline constexpr int maxSide = 1 << 26;
inline constexpr int maxSamples = 16;

struct Shape {
    int width = 0;
    int height = 0;
    int samples = 1; // Interleaved values per pixel: 1 is grey, 3 is RGB.
    PixelType type = PixelType::UInt8;

    SLICEWISE_PORTABLE int rowElements() const { return width * samples; }
    SLICEWISE_PORTABLE std::size_t rowBytes() const { return rowElements() * sizeOf(type); }
    SLICEWISE_PORTABLE std::size_t bytes() const { return rowBytes() * height; }
    std::size_t elements() const { return static_cast<std::size_t>(rowElements()) * height; }

    bool operator==(const Shape& other) const
    {
        return width == other.width && height == other.height && samples == other.samples
               && type == other.type;
    }
};

// "130 x 130 uint16", or "451 x 300 x 3 uint8" for colour.
inline std::string describe(const Shape& shape)
{
    return std::to_string(shape.width) + " x " + std::to_string(shape.height)
           + (shape.samples > 1 ? " x " + std::to_string(shape.samples) : "") + " "
           + pixelTypeNames.nameOf(shape.type);
}

enum class Place { Host, Device };

// A view: it owns nothing.
struct Plane {
    std::byte* data = nullptr;
    Shape shape;
    std::size_t pitch = 0; // Bytes from one row to the next.
    Place place = Place::Host;
    bool hasOwnPadding = true; // Otherwise nothing beyond the end of a row may be touched.

    template <class T = std::byte>
    SLICEWISE_PORTABLE T* row(int y) const
    {
        return reinterpret_cast<T*>(data + pitch * y);
    }
};

// The carries of a floating-point sum (see addWithCarry) are the rows that follow its own.
SLICEWISE_PORTABLE Plane carriesOf(Plane sum)
{
    sum.data = sum.row(sum.shape.height);
    return sum;
}

// Equally spaced planes of one shape.
struct Batch {
    Plane first;
    int count = 1;
    std::size_t stride = 0; // Bytes from one plane to the next.

    SLICEWISE_PORTABLE const Shape& shape() const { return first.shape; }

    SLICEWISE_PORTABLE Plane operator[](int index) const
    {
        return {first.data + stride * index, first.shape, first.pitch, first.place,
                first.hasOwnPadding};
    }

    Batch part(int begin, int length) const { return {(*this)[begin], length, stride}; }

    // True if the planes together form one tall plane.
    bool isSeamless() const { return count == 1 || stride == first.pitch * first.shape.height; }
};

} // namespace slicewise
