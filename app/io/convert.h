#pragma once

#include "gpu/core/plane.h"

#include <functional>
#include <span>

namespace slicewise {

// The true value is the stored one times the slope, plus the intercept.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
    PixelType typeFor(PixelType stored) const;
};

// The narrowest type that holds every value of both.
PixelType commonType(PixelType first, PixelType second);

// Between host planes of one size. The target's type must hold the values. If it has more samples,
// grey is repeated and a missing alpha is opaque.
void convertPlane(const Plane& from, const Plane& to, const Rescale& rescale = {});
// Converts a plane, with any change to each row's values on the way.
void convertPlane(const Plane& from, const Plane& to,
                  const std::function<void(std::span<double>)>& change);

// These two are between host planes of one size and type.
void copyPlane(const Plane& from, const Plane& to);
void copySample(const Plane& from, int fromSample, const Plane& to, int toSample);

// Fills a host plane from rows that have no gaps.
void copyPacked(const void* rows, const Plane& to);

// In samples, from one row, column or sample of a pixel to the next.
struct Strides {
    std::size_t y = 0;
    std::size_t x = 0;
    std::size_t sample = 0;
};

// Copies a plane's samples from one order in memory to another. The shape's type is ignored.
void reorder(const std::byte* from, const Strides& fromStrides, std::byte* to,
             const Strides& toStrides, const Shape& shape, std::size_t sampleBytes);

} // namespace slicewise
