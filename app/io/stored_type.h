#pragma once

#include "gpu/core/pixel_type.h"

#include <cstddef>

namespace slicewise {

// How a file keeps its samples.
struct StoredType {
    enum class Kind { Unsigned, Signed, Float };

    Kind kind = Kind::Unsigned;
    int bits = 8;           // Other than whole bytes, they are packed from the highest bit down.
    bool isSwapped = false; // The byte order is not this machine's.

    bool operator==(const StoredType&) const = default;

    // The type that such samples are read as, if they can be read.
    std::optional<PixelType> pixelType() const;

    // Whether the samples are pixelType() but for their byte order, and can be decoded in place.
    bool isWhole() const;

    // Writes count samples of pixelType(), each toStep samples after the last.
    void decode(const std::byte* from, std::size_t count, std::byte* to, int toStep = 1) const;
};

StoredType storedTypeOf(PixelType type, bool isSwapped = false);

} // namespace slicewise
