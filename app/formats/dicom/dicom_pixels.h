#pragma once

// The ways of storing pixels that GDCM gets wrong by itself.

#include "app/io/input_file.h"
#include "app/io/plane_source.h"

namespace gdcm {
class Bitmap;
}

namespace slicewise {

// Where the value of PixelData starts, if the header can be read that far.
std::optional<std::uint64_t> findPixelData(const InputFile& file);

// Of compressed pixels that start there, or 0 if they cannot be followed. Fails if the file
// is cut off within one, which GDCM would fill with zeros.
std::size_t countFragments(const InputFile& file, std::uint64_t offset);

// GDCM needs each of several frames in one fragment.
void joinFragments(gdcm::Bitmap& image, std::size_t frames);

// The bits of a sample above and below those that are stored may hold anything.
void dropUnusedBits(const Plane& plane, int stored, int below);

// In place. The plane has three uint8 samples to a pixel, and no gaps.
void convertYbrToRgb(const Plane& plane);

// Null unless it has FloatPixelData or DoubleFloatPixelData.
NewSource openFloatPixels(const FilePointer& file);

} // namespace slicewise
