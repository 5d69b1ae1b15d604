#include "app/formats/tiff/tiff_directory.h"

#include "app/formats/common/output_bytes.h"
#include "app/formats/tiff/tiff_tags.h"
#include "app/io/stored_type.h"

#include <fmt/core.h>
#include <tiff.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace slicewise {
namespace {

constexpr std::size_t alignment = 16;

struct Entry {
    std::uint16_t type = 0;
    std::uint64_t count = 0;
    std::string bytes;
};

template <class Number>
Entry entryOf(TIFFDataType type, const std::vector<std::uint64_t>& values)
{
    Entry entry{static_cast<std::uint16_t>(type), values.size(), {}};
    for (const std::uint64_t value : values)
        append(entry.bytes, static_cast<Number>(value));
    return entry;
}

Entry shorts(int value, int count = 1)
{
    return entryOf<std::uint16_t>(TIFF_SHORT, std::vector<std::uint64_t>(count, value));
}

Entry oneLong(int value)
{
    return entryOf<std::uint32_t>(TIFF_LONG, {static_cast<std::uint64_t>(value)});
}

Entry asciiEntry(const std::string& text)
{
    return {TIFF_ASCII, text.size() + 1, text + '\0'};
}

// Pixels per unit. ImageJ reads both parts as signed.
Entry resolutionFor(double voxelSide)
{
    constexpr double largest = 1 << 30;
    const double side = std::clamp(voxelSide, 1 / largest, largest);
    const double pixels = std::floor(side > 1 ? largest / side : largest);
    Entry entry = entryOf<std::uint32_t>(TIFF_RATIONAL,
                                         {static_cast<std::uint64_t>(pixels),
                                          static_cast<std::uint64_t>(std::round(pixels * side))});
    entry.count = 1;
    return entry;
}

std::map<std::uint16_t, Entry> entriesOf(const TiffDirectory& page, std::uint64_t strips)
{
    constexpr std::array formats{SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP};
    const Shape& shape = page.shape;
    const StoredType type = storedTypeOf(shape.type);
    const int colours = shape.samples < 3 ? 1 : 3;
    const auto offsetsOf = [&](const std::vector<std::uint64_t>& values) {
        return page.isBig ? entryOf<std::uint64_t>(TIFF_LONG8, values)
                          : entryOf<std::uint32_t>(TIFF_LONG, values);
    };
    std::vector<std::uint64_t> offsets;
    offsets.reserve(page.stripBytes.size());
    for (const std::uint64_t bytes : page.stripBytes)
        offsets.push_back(std::exchange(strips, strips + bytes));

    std::map<std::uint16_t, Entry> entries{
        {TIFFTAG_IMAGEWIDTH, oneLong(shape.width)},
        {TIFFTAG_IMAGELENGTH, oneLong(shape.height)},
        {TIFFTAG_BITSPERSAMPLE, shorts(type.bits, shape.samples)},
        {TIFFTAG_COMPRESSION,
         shorts(page.isDeflated ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE)},
        {TIFFTAG_PHOTOMETRIC, shorts(colours == 3       ? PHOTOMETRIC_RGB
                                     : page.isWhiteZero ? PHOTOMETRIC_MINISWHITE
                                                        : PHOTOMETRIC_MINISBLACK)},
        {TIFFTAG_STRIPOFFSETS, offsetsOf(offsets)},
        {TIFFTAG_SAMPLESPERPIXEL, shorts(shape.samples)},
        {TIFFTAG_ROWSPERSTRIP, oneLong(page.rowsPerStrip)},
        {TIFFTAG_STRIPBYTECOUNTS, offsetsOf(page.stripBytes)},
        {TIFFTAG_PLANARCONFIG, shorts(PLANARCONFIG_CONTIG)},
        {TIFFTAG_SAMPLEFORMAT, shorts(formats[static_cast<int>(type.kind)], shape.samples)},
    };
    if (const int extra = shape.samples - colours; extra > 0)
        entries[TIFFTAG_EXTRASAMPLES] =
            shorts(extra == 1 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED, extra);
    if (!page.description.empty())
        entries[TIFFTAG_IMAGEDESCRIPTION] = asciiEntry(page.description);
    if (page.orientation != ORIENTATION_TOPLEFT)
        entries[TIFFTAG_ORIENTATION] = shorts(page.orientation);
    if (page.noData)
        entries[TIFFTAG_GDAL_NODATA] = asciiEntry(fmt::format("{}", *page.noData));
    if (!page.record.empty())
        entries[tiffRecordTag] = asciiEntry(page.record);
    if (!page.imageJBlocks.empty()) {
        std::vector<std::uint64_t> lengths;
        std::string all;
        for (const std::string& block : page.imageJBlocks) {
            lengths.push_back(block.size());
            all += block;
        }
        entries[ImageJLengths] = entryOf<std::uint32_t>(TIFF_LONG, lengths);
        entries[ImageJMetadata] = {TIFF_BYTE, all.size(), all};
    }
    if (page.calibration.x > 0 && page.calibration.y > 0) {
        entries[TIFFTAG_XRESOLUTION] = resolutionFor(page.calibration.x);
        entries[TIFFTAG_YRESOLUTION] = resolutionFor(page.calibration.y);
        entries[TIFFTAG_RESOLUTIONUNIT] = shorts(RESUNIT_NONE);
    }
    return entries;
}

} // namespace

std::string TiffDirectory::encode(std::uint64_t at, std::uint64_t strips, std::uint64_t next) const
{
    const auto entries = entriesOf(*this, strips);
    const std::size_t wide = isBig ? 8 : 4;
    const std::size_t countBytes = isBig ? 8 : 2;
    const std::uint64_t valuesAt = at + countBytes + entries.size() * (4 + 2 * wide) + wide;
    std::string table;
    std::string values; // The values that are too long for their entry.
    const auto put = [&](std::uint64_t number, std::size_t bytes) {
        append(table, number);
        table.resize(table.size() - sizeof number + bytes);
    };
    put(entries.size(), countBytes);
    for (const auto& [tag, entry] : entries) {
        put(tag, 2);
        put(entry.type, 2);
        put(entry.count, wide);
        if (entry.bytes.size() <= wide) {
            table.append(entry.bytes).append(wide - entry.bytes.size(), '\0');
        } else {
            put(valuesAt + values.size(), wide);
            values.append(entry.bytes).append(entry.bytes.size() % 2, '\0');
        }
    }
    put(next, wide);
    table += values;
    table.resize(roundUp(table.size(), alignment));
    return table;
}

std::string tiffHeader(bool isBig)
{
    std::string header = isBig ? std::string("II+\0\x08\0\0\0", 8) : std::string("II*\0", 4);
    append(header, std::uint64_t(alignment));
    header.resize(alignment);
    return header;
}

} // namespace slicewise
