#include "app/formats/tiff/tiff_checksum.h"

#include "app/formats/common/zlib_stream.h"

#include <libdeflate.h>

#include <vector>

namespace slicewise {
namespace {

// As the horizontal predictor stores a row. The step is the samples of a pixel.
template <class Sample>
void takeDifferences(std::span<std::byte> row, std::size_t step)
{
    auto* samples = reinterpret_cast<Sample*>(row.data());
    for (std::size_t i = row.size() / sizeof(Sample); i-- > step;)
        samples[i] -= samples[i - step];
}

// Of the bytes as they were before libtiff undid their predictor and their byte order.
std::uint32_t storedChecksumOf(const TiffHandle& tiff, std::span<const std::byte> decoded,
                               std::size_t rowBytes, std::size_t samplesInPixel)
{
    const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const bool hasDifferences =
        tiff.field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE) == PREDICTOR_HORIZONTAL;
    const bool isSwapped = TIFFIsByteSwapped(tiff.get()) && bits == 16;
    std::uint32_t sum = 1;
    if (!hasDifferences && !isSwapped)
        return libdeflate_adler32(sum, decoded.data(), decoded.size());
    std::vector<std::byte> row(rowBytes);
    for (; decoded.size() >= rowBytes; decoded = decoded.subspan(rowBytes)) {
        std::memcpy(row.data(), decoded.data(), rowBytes);
        if (hasDifferences) {
            (bits == 8    ? takeDifferences<std::uint8_t>
             : bits == 16 ? takeDifferences<std::uint16_t>
                          : takeDifferences<std::uint32_t>)(row, samplesInPixel);
        }
        if (isSwapped) {
            TIFFSwabArrayOfShort(reinterpret_cast<std::uint16_t*>(row.data()),
                                 static_cast<tmsize_t>(rowBytes / 2));
        }
        sum = libdeflate_adler32(sum, row.data(), rowBytes);
    }
    return sum;
}

} // namespace

// Summing what was decoded settles the usual kinds of page. The others are inflated again.
bool hasRightChecksum(const TiffHandle& tiff, std::uint32_t tile,
                      std::span<const std::byte> decoded, std::size_t rowBytes,
                      std::size_t samplesInPixel)
{
    if (tiff.field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB)
        return true; // The file holds the stream with its bits reversed.
    const std::uint32_t sum = storedChecksumOf(tiff, decoded, rowBytes, samplesInPixel);
    const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), tile);
    const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), tile);
    const std::string trailer = tiff.file().textUpTo(offset + bytes - sizeof sum, sizeof sum);
    return sum == numberAt<std::uint32_t>(trailer, 0, true)
           || checkZlibStream(tiff.file(), offset, bytes) == StreamState::Whole;
}

} // namespace slicewise
