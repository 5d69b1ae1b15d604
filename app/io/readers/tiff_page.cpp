#include "app/io/tiff_page.h"

#include "gpu/core/host_stack.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

StoredType storedTypeOfPage(const InputFile& file, const TiffHandle& tiff)
{
    using enum StoredType::Kind;
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        file.fail("it holds complex numbers");
    const StoredType type{format == SAMPLEFORMAT_IEEEFP ? Float
                          : format == SAMPLEFORMAT_INT  ? Signed
                                                        : Unsigned,
                          tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)};
    if (!type.pixelType())
        file.fail(fmt::format("its {}-bit samples are not supported", type.bits));
    return type;
}

const char* unsupportedColours(int photometric, int compression)
{
    switch (photometric) {
    case PHOTOMETRIC_SEPARATED:
        return "CMYK";
    case PHOTOMETRIC_YCBCR:
        return compression == COMPRESSION_JPEG ? nullptr : "YCbCr without JPEG compression";
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return "Lab";
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
        return "LogLuv";
    default:
        return nullptr;
    }
}

} // namespace

TiffPage::TiffPage(const InputFile& file, TiffHandle& tiff, bool appliesColourTags)
    : m_file(file),
      m_tiff(tiff),
      m_type(storedTypeOfPage(file, tiff)),
      m_stored(file.checkedShape(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                                 tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                                 tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
                                 *m_type.pixelType())),
      m_shape(m_stored)
{
    const auto photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (const char* colours = unsupportedColours(photometric, compression))
        file.fail(fmt::format("its colours are {}, which is not supported", colours));
    if (!TIFFIsCODECConfigured(compression))
        file.fail(fmt::format("libtiff cannot decode its compression, number {}", compression));
    if (photometric == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);

    const bool applies = appliesColourTags && m_type.kind == StoredType::Kind::Unsigned;
    m_isInverted = applies && photometric == PHOTOMETRIC_MINISWHITE;
    m_hasPalette = applies && photometric == PHOTOMETRIC_PALETTE && m_type.bits <= 16;
    if (m_hasPalette)
        m_shape = {m_stored.width, m_stored.height, 3, PixelType::UInt8};
}

void TiffPage::read(const Plane& destination)
{
    if (m_hasPalette) {
        const HostStack indices(m_stored, 1);
        readSamples(indices[0]);
        expandPalette(indices[0], destination);
        return;
    }
    readSamples(destination);
    if (m_isInverted)
        invert(destination);
}

// A strip is a tile as wide as the page.
void TiffPage::readSamples(const Plane& destination)
{
    TIFF* tiff = m_tiff.get();
    const bool isTiled = TIFFIsTiled(tiff);
    const std::uint32_t width = m_stored.width;
    const std::uint32_t height = m_stored.height;
    const std::uint64_t tileWidth = isTiled ? m_tiff.field(TIFFTAG_TILEWIDTH, 0U) : width;
    const std::uint64_t tileHeight =
        isTiled ? m_tiff.field(TIFFTAG_TILELENGTH, 0U) : m_tiff.field(TIFFTAG_ROWSPERSTRIP, height);
    const tmsize_t tileBytes = isTiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    const tmsize_t rowBytes = isTiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    const bool isPlanar =
        m_tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    const int layers = isPlanar ? m_stored.samples : 1;
    const int together = m_stored.samples / layers;
    if (tileWidth == 0 || tileHeight == 0 || tileBytes <= 0
        || std::uint64_t(rowBytes) * 8 < tileWidth * together * m_type.bits)
        m_file.fail("its strips or tiles have no valid size");

    const std::unique_ptr<std::byte[]> tile(new std::byte[tileBytes]);
    for (int layer = 0; layer < layers; ++layer) {
        for (std::uint64_t top = 0; top < height; top += tileHeight) {
            for (std::uint64_t left = 0; left < width; left += tileWidth) {
                const auto rows = static_cast<int>(std::min(tileHeight, height - top));
                const tmsize_t got =
                    isTiled ? TIFFReadTile(tiff, tile.get(), left, top, 0, layer)
                            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, layer),
                                                   tile.get(), -1);
                if (got < rows * rowBytes)
                    m_file.fail(fmt::format("a page is damaged ({})", m_tiff.takeError()));
                const std::size_t offset =
                    (left * m_stored.samples + layer) * sizeOf(m_stored.type);
                for (int y = 0; y < rows; ++y) {
                    m_type.decode(tile.get() + y * rowBytes,
                                  std::min(tileWidth, width - left) * together,
                                  destination.row(static_cast<int>(top) + y) + offset, layers);
                }
            }
        }
    }
}

void TiffPage::expandPalette(const Plane& indices, const Plane& destination) const
{
    std::array<const std::uint16_t*, 3> colours{};
    if (!TIFFGetField(m_tiff.get(), TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2]))
        m_file.fail("its palette is missing");
    for (int y = 0; y < m_shape.height; ++y) {
        auto* to = destination.row<std::uint8_t>(y);
        for (int x = 0; x < m_stored.rowElements(); x += m_stored.samples) {
            const int index = m_type.bits <= 8 ? indices.row<std::uint8_t>(y)[x]
                                               : indices.row<std::uint16_t>(y)[x];
            for (const std::uint16_t* colour : colours)
                *to++ = static_cast<std::uint8_t>(colour[index] >> 8);
        }
    }
}

void TiffPage::invert(const Plane& plane) const
{
    visitType(m_shape.type, [&](auto pixel) {
        using Pixel = decltype(pixel);
        const auto white = static_cast<Pixel>(~std::uint64_t(0) >> (64 - m_type.bits));
        for (int y = 0; y < m_shape.height; ++y) {
            auto* row = plane.row<Pixel>(y);
            for (int x = 0; x < m_shape.rowElements(); x += m_shape.samples)
                row[x] = static_cast<Pixel>(white - row[x]);
        }
    });
}

} // namespace slicewise
