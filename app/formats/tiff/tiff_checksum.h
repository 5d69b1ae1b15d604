#pragma once

#include "app/formats/tiff/tiff_handle.h"

namespace slicewise {

// For a deflated strip or tile of the handle's page, given what libtiff has decoded from it.
// libtiff skips the checksum of a stream that inflates to too much, as damaged ones often do.
bool hasRightChecksum(const TiffHandle& tiff, std::uint32_t tile,
                      std::span<const std::byte> decoded, std::size_t rowBytes,
                      std::size_t samplesInPixel);

} // namespace slicewise
