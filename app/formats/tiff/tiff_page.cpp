#include "app/formats/tiff/tiff_page.h"

#include "app/formats/tiff/jpeg2000.h"
#include "app/formats/tiff/tiff_checksum.h"
#include "app/io/convert.h"
#include "app/io/parallel.h"
#include "app/io/plane_source.h"
#include "gpu/core/arithmetic.h"
#include "gpu/core/host_stack.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace slicewise {
namespace {

StoredType storedTypeOfPage(const TiffHandle& tiff, int compression)
{
    using enum StoredType::Kind;
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24)
        TIFFSetField(tiff.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        tiff.file().fail("it holds complex numbers");
    unsigned stated = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    if (isJpeg2000Compression(compression)) // Its decoder gives whole bytes.
        stated = std::bit_ceil(std::max(stated, 8U));
    const auto bits = static_cast<int>(stated);
    const bool libtiffSwaps = bits <= 32 || bits == 64;
    const StoredType type{format == SAMPLEFORMAT_IEEEFP ? Float
                          : format == SAMPLEFORMAT_INT  ? Signed
                                                        : Unsigned,
                          bits, !libtiffSwaps && TIFFIsByteSwapped(tiff.get())};
    if (!type.pixelType())
        tiff.file().fail(fmt::format("its {}-bit samples are not supported", type.bits));
    return type;
}

double bestRatioOf(int compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return bestDeflateRatio;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
        return 4096;
    default:
        return 1e5; // A constant plane can be a few bytes.
    }
}

std::uint32_t tileCount(TIFF* tiff)
{
    return TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

// GDAL and slide scanners leave out tiles that are empty.
bool isLeftOut(TIFF* tiff, std::uint32_t tile)
{
    int hasFailed = 0;
    return TIFFGetStrileOffsetWithErr(tiff, tile, &hasFailed) == 0 && !hasFailed
           && TIFFGetStrileByteCount(tiff, tile) == 0;
}

} // namespace

TiffPage::TiffPage(TiffHandle& tiff, const PageRules& rules)
    : m_tiff(tiff),
      m_compression(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      m_type(storedTypeOfPage(tiff, m_compression)),
      m_leftOutValue(rules.leftOutValue)
{
    const InputFile& file = tiff.file();
    if (constexpr int firstEer = 65000; m_compression >= firstEer && m_compression <= firstEer + 2)
        file.fail("it holds electron events (EER), which are not supported");
    if (!TIFFIsCODECConfigured(m_compression) && !isJpeg2000Compression(m_compression))
        file.fail(fmt::format("libtiff cannot decode its compression, number {}", m_compression));
    if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        file.fail("its pages are volumes (ImageDepth), which is not supported");
    const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    using enum PageRules::Samples;
    if (samples > maxSamples || rules.samples == Channels
        || (rules.samples == AsTagged && !isOnePicture()))
        m_bands = samples;
    m_stored = file.checkedShape(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                                 tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                                 samples / m_bands, *m_type.pixelType());
    m_colours = TiffColours(tiff, m_compression, m_type, m_stored, rules.appliesColourTags);
    if (rules.countsDecodedBytes && m_compression != COMPRESSION_NONE)
        shortenStripsToFile();
}

void TiffPage::shortenStripsToFile()
{
    const std::uint64_t size = m_tiff.file().size();
    auto* lengths = m_tiff.field<std::uint64_t*>(TIFFTAG_STRIPBYTECOUNTS, nullptr);
    for (std::uint32_t i = 0; lengths && i < tileCount(m_tiff.get()); ++i) {
        if (const std::uint64_t offset = TIFFGetStrileOffset(m_tiff.get(), i); offset < size)
            lengths[i] = std::min(2 * lengths[i], size - offset); // Noise grows under LZW.
    }
}

void TiffPage::requireRoom() const
{
    constexpr double mostlyLeftOut = 1e5;
    const double bytes = static_cast<double>(m_stored.elements()) * m_bands * m_type.bits / 8;
    const double ratio = bestRatioOf(m_compression) * (otherColours() ? 3 : 1); // Subsampled.
    const bool mayBeSparse = TIFFIsTiled(m_tiff.get()) || isLeftOut(m_tiff.get(), 0)
                             || isLeftOut(m_tiff.get(), tileCount(m_tiff.get()) - 1);
    m_tiff.file().requireRoomFor(bytes, mayBeSparse ? mostlyLeftOut : ratio);
}

bool TiffPage::isWithinFile() const
{
    const std::uint64_t size = m_tiff.file().size();
    for (std::uint32_t i = 0, count = tileCount(m_tiff.get()); i < count; ++i) {
        int isMissing = 0;
        const std::uint64_t offset = TIFFGetStrileOffsetWithErr(m_tiff.get(), i, &isMissing);
        if (isMissing || offset > size || TIFFGetStrileByteCount(m_tiff.get(), i) > size - offset)
            return false;
    }
    // libtiff shortens a single strip that would end beyond the file.
    const auto offset = plainOffset();
    return !offset || m_stored.elements() * (m_type.bits / 8) <= size - *offset;
}

std::optional<std::uint64_t> TiffPage::plainOffset() const
{
    TIFF* tiff = m_tiff.get();
    if (m_compression != COMPRESSION_NONE || TIFFIsTiled(tiff) || otherColours() || m_bands > 1
        || m_colours.changesValues() || !m_type.isWhole() || isLeftOut(tiff, 0)
        || m_tiff.field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB)
        return std::nullopt;
    const Tiling strips = tiling();
    const std::uint64_t first = TIFFGetStrileOffset(tiff, 0);
    bool isOnePiece = strips.layers == 1;
    for (std::uint32_t i = 1; isOnePiece && i < tileCount(tiff); ++i)
        isOnePiece = TIFFGetStrileOffset(tiff, i) == first + i * strips.bytes;
    return isOnePiece ? std::optional(first) : std::nullopt;
}

StoredType TiffPage::plainType() const
{
    return {m_type.kind, m_type.bits, TIFFIsByteSwapped(m_tiff.get()) != 0};
}

int TiffPage::partsOf(const PixelBox& box) const
{
    const std::size_t bytesPerPart = isJpeg2000Compression(m_compression) ? 256 << 10 : 4 << 20;
    if (m_compression == COMPRESSION_NONE || m_colours.changesValues())
        return 1;
    const std::size_t rows = divideUp<std::size_t>(box.height, tiling().height);
    return static_cast<int>(std::clamp<std::size_t>(
        std::min(shapeOf(box, m_stored).bytes() / bytesPerPart, rows), 1, usableCores()));
}

void TiffPage::read(const PixelBox& box, const Plane& destination, int band, int part, int parts)
{
    if (isConvertedToRgb())
        return readAsRgb(destination);
    if (m_colours.hasPalette()) {
        const HostStack indices(shapeOf(box, m_stored), 1);
        readSamples(box, indices[0], band, part, parts);
        return m_colours.expandPalette(indices[0], destination);
    }
    readSamples(box, destination, band, part, parts);
    if (m_colours.isInverted())
        m_colours.invert(destination);
}

// A strip is a tile as wide as the page.
TiffPage::Tiling TiffPage::tiling() const
{
    TIFF* tiff = m_tiff.get();
    const std::uint32_t height = m_stored.height;
    const int samples = m_stored.samples * m_bands;
    const bool isPlanar =
        m_tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    Tiling tiles{std::uint64_t(m_stored.width),
                 std::min(height, m_tiff.field(TIFFTAG_ROWSPERSTRIP, height)), 0, 0,
                 isPlanar ? samples : 1};
    if (TIFFIsTiled(tiff)) {
        tiles.width = m_tiff.field(TIFFTAG_TILEWIDTH, 0U);
        tiles.height = m_tiff.field(TIFFTAG_TILELENGTH, 0U);
    }
    tiles.bytes = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    tiles.rowBytes = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (isJpeg2000Compression(m_compression) && std::max(tiles.width, tiles.height) <= maxSide) {
        tiles.rowBytes = tmsize_t(tiles.width * (samples / tiles.layers) * sizeOf(m_stored.type));
        tiles.bytes = tiles.rowBytes * tmsize_t(tiles.height);
    }
    if (tiles.width == 0 || tiles.height == 0 || tiles.bytes <= 0
        || std::uint64_t(tiles.rowBytes) * 8 < tiles.width * (samples / tiles.layers) * m_type.bits)
        m_tiff.file().fail("its strips or tiles have no valid size");
    constexpr double largestSpare = 256 << 20;
    if (double(tiles.bytes) > 4.0 * double(m_stored.bytes()) * m_bands + largestSpare)
        m_tiff.file().fail("its tiles are far larger than its picture");
    return tiles;
}

void TiffPage::readSamples(const PixelBox& box, const Plane& destination, int band, int part,
                           int parts)
{
    TIFF* tiff = m_tiff.get();
    const Tiling tiles = tiling();
    const std::size_t sampleBytes = sizeOf(m_stored.type);
    const int together = m_stored.samples * m_bands / tiles.layers;
    const bool picksBand = m_bands > 1 && tiles.layers == 1;
    const int firstLayer = picksBand ? 0 : band;
    const int layers = m_bands > 1 ? 1 : tiles.layers;
    const bool isDirect = !TIFFIsTiled(tiff) && layers == 1 && !picksBand && m_type.isWhole()
                          && !isJpeg2000Compression(m_compression)
                          && destination.pitch == std::size_t(tiles.rowBytes);
    const std::unique_ptr<std::byte[]> tile(new std::byte[isDirect ? 0 : tiles.bytes]);
    std::vector<std::byte> row(std::min<std::uint64_t>(tiles.width, m_stored.width) * together
                               * sampleBytes);

    // Samples may be packed, so a row is decoded from its start.
    const auto copyRow = [&](const std::byte* from, std::uint64_t skipped, std::uint64_t pixels,
                             std::byte* to) {
        if (!picksBand && skipped == 0)
            return m_type.decode(from, pixels * together, to, layers);
        m_type.decode(from, (skipped + pixels) * together, row.data());
        reorder(&row[(skipped * together + (picksBand ? band : 0)) * sampleBytes],
                {0, std::size_t(together), 1}, to, {0, std::size_t(m_stored.samples), 1},
                {static_cast<int>(pixels), 1, picksBand ? 1 : together}, sampleBytes);
    };
    const std::uint64_t right = box.left + box.width;
    const std::uint64_t bottom = box.top + box.height;
    for (int layer = 0; layer < layers; ++layer) {
        for (std::uint64_t top = (box.top / tiles.height + part) * tiles.height; top < bottom;
             top += parts * tiles.height) {
            const std::uint64_t firstY = std::max<std::uint64_t>(top, box.top);
            for (std::uint64_t left = box.left - box.left % tiles.width; left < right;
                 left += tiles.width) {
                const std::uint64_t firstX = std::max<std::uint64_t>(left, box.left);
                std::byte* corner =
                    destination.row(static_cast<int>(firstY) - box.top)
                    + ((firstX - box.left) * m_stored.samples + layer) * sampleBytes;
                readTile(tiles,
                         TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, left, top, 0, firstLayer + layer)
                                           : TIFFComputeStrip(tiff, top, firstLayer + layer),
                         isDirect ? corner : tile.get(),
                         static_cast<int>(std::min(tiles.width, m_stored.width - left)),
                         static_cast<int>(std::min(tiles.height, m_stored.height - top)));
                for (auto y = firstY; !isDirect && y < std::min(top + tiles.height, bottom); ++y) {
                    copyRow(&tile[(y - top) * tiles.rowBytes], firstX - left,
                            std::min(left + tiles.width, right) - firstX,
                            corner + (y - firstY) * destination.pitch);
                }
            }
        }
    }
}

void TiffPage::readTile(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns,
                        int rows)
{
    TIFF* tiff = m_tiff.get();
    const tmsize_t wanted = rows * tiles.rowBytes;
    if (isLeftOut(tiff, number)) {
        std::memset(to, 0, wanted);
        visitType(m_stored.type, [&](auto pixel) {
            if (m_leftOutValue != 0 && m_type.isWhole()) {
                std::fill_n(reinterpret_cast<decltype(pixel)*>(to), wanted / sizeof pixel,
                            convertPixel<decltype(pixel)>(m_leftOutValue));
            }
        });
        return;
    }
    if (isJpeg2000Compression(m_compression))
        return readJpeg2000(tiles, number, to, columns, rows);
    const tmsize_t got = TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, number, to, tiles.bytes)
                                           : TIFFReadEncodedStrip(tiff, number, to, wanted);
    if (got < wanted) {
        m_tiff.fail(m_compression == COMPRESSION_JPEG && m_type.bits > 8
                        ? "libtiff cannot decode its JPEG pages of over 8 bits"
                        : "a page is damaged");
    }
    // Some writers fill up the last strip, and a run of PackBits may then pass the last row.
    const std::string damage = m_tiff.takeDamage();
    if (m_compression != COMPRESSION_PACKBITS || got == tiles.bytes)
        refuseDamage(damage);
    if ((m_compression == COMPRESSION_DEFLATE || m_compression == COMPRESSION_ADOBE_DEFLATE)
        && !hasRightChecksum(m_tiff, number, {to, std::size_t(got)}, tiles.rowBytes,
                             m_stored.samples * m_bands / tiles.layers))
        refuseDamage("its deflate checksum is wrong");
}

void TiffPage::readJpeg2000(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns,
                            int rows)
{
    constexpr int aperioYCbCr = 33003;
    const InputFile& file = m_tiff.file();
    const int samples = m_stored.samples * m_bands / tiles.layers;
    const bool isYCbCr =
        m_compression == aperioYCbCr
        || m_tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR;
    decodeJpeg2000(file.text(TIFFGetStrileOffset(m_tiff.get(), number),
                             TIFFGetStrileByteCount(m_tiff.get(), number)),
                   {to, file.checkedShape(tiles.width, tiles.height, samples, m_stored.type),
                    std::size_t(tiles.rowBytes)},
                   {columns, rows}, isYCbCr, file);
}

void TiffPage::refuseDamage(const std::string& damage) const
{
    if (!damage.empty())
        m_tiff.file().fail(fmt::format("a page is damaged ({})", damage));
}

void TiffPage::readAsRgb(const Plane& destination)
{
    std::array<char, 1024> whyNot{};
    TIFFRGBAImage image{};
    if (!TIFFRGBAImageBegin(&image, m_tiff.get(), 1, whyNot.data()))
        m_tiff.file().fail(
            fmt::format("its {} colours cannot be read ({})", otherColours(), whyNot.data()));
    const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> ends(&image, TIFFRGBAImageEnd);
    image.req_orientation = image.orientation; // Rows stay in the order of the file.
    const HostStack rgba({shape().width, shape().height, 4, PixelType::UInt8}, 1);
    if (!TIFFRGBAImageGet(&image, rgba[0].row<std::uint32_t>(0), shape().width, shape().height))
        m_tiff.fail("a page is damaged");
    if (m_compression != COMPRESSION_PACKBITS)
        refuseDamage(m_tiff.takeDamage());
    reorder(rgba[0].data, {rgba[0].pitch, 4, 1}, destination.data, {destination.pitch, 3, 1},
            shape(), 1);
}

} // namespace slicewise
