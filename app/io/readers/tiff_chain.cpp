#include "app/io/readers/tiff_chain.h"

#include <algorithm>

namespace slicewise {

std::optional<ChainLink> readLink(TiffHandle& tiff, toff_t page)
{
    constexpr std::array decisive{
        TIFFTAG_SUBFILETYPE,   TIFFTAG_OSUBFILETYPE, TIFFTAG_IMAGEWIDTH,  TIFFTAG_IMAGELENGTH,
        TIFFTAG_BITSPERSAMPLE, TIFFTAG_COMPRESSION,  TIFFTAG_PHOTOMETRIC, TIFFTAG_SAMPLESPERPIXEL,
        TIFFTAG_PLANARCONFIG,  TIFFTAG_SAMPLEFORMAT, TIFFTAG_IMAGEDEPTH};
    const bool isBig = TIFFIsBigTIFF(tiff.get());
    const bool isBigEndian = TIFFIsBigEndian(tiff.get());
    const std::size_t wide = isBig ? 8 : 4;
    const std::size_t entryBytes = 4 + 2 * wide;
    const auto shortAt = [&](std::string_view bytes, std::size_t at) {
        return numberAt<std::uint16_t>(bytes, at, isBigEndian);
    };
    const auto wideAt = [&](std::string_view bytes, std::size_t at) -> std::uint64_t {
        return isBig ? numberAt<std::uint64_t>(bytes, at, isBigEndian)
                     : numberAt<std::uint32_t>(bytes, at, isBigEndian);
    };

    const std::size_t countBytes = isBig ? 8 : 2;
    const std::string_view head = tiff.peek(page, countBytes);
    const std::uint64_t count = isBig ? wideAt(head, 0) : shortAt(head, 0);
    if (constexpr std::uint64_t mostTags = 4096; count == 0 || count > mostTags)
        return std::nullopt;
    const std::string table(tiff.peek(page + countBytes, count * entryBytes + wide));
    if (table.size() < count * entryBytes)
        return std::nullopt;

    ChainLink link{{}, wideAt(table, count * entryBytes)};
    for (std::size_t at = 0; at < count * entryBytes; at += entryBytes) {
        if (std::ranges::count(decisive, shortAt(table, at)) == 0)
            continue;
        constexpr std::uint64_t mostValues = 64;
        const std::size_t bytes = std::min(wideAt(table, at + 4), mostValues)
                                  * TIFFDataWidth(TIFFDataType(shortAt(table, at + 2)));
        link.likeness.append(table, at, bytes <= wide ? entryBytes : 4 + wide);
        if (bytes > wide)
            link.likeness += tiff.peek(wideAt(table, at + 4 + wide), bytes);
    }
    return link;
}

} // namespace slicewise
