#include "app/formats/tiff/tiff_colours.h"

#include "app/formats/tiff/jpeg2000.h"
#include "app/formats/tiff/tiff_chain.h"

#include <algorithm>

namespace slicewise {
namespace {

const char* otherColoursOf(int photometric, int compression)
{
    switch (photometric) {
    case PHOTOMETRIC_SEPARATED:
        return "CMYK";
    case PHOTOMETRIC_YCBCR:
        return compression == COMPRESSION_JPEG || isJpeg2000Compression(compression) ? nullptr
                                                                                     : "YCbCr";
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return "Lab";
    case PHOTOMETRIC_LOGLUV:
        return "XYZ";
    default:
        return nullptr;
    }
}

Palette readPalette(const TiffHandle& tiff, int bits)
{
    std::array<const std::uint16_t*, 3> colours{};
    if (!TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2]))
        tiff.file().fail("its palette is missing");
    Palette palette(std::size_t(1) << bits);
    // Some programs write entries of 8 bits, where TIFF has 16.
    const bool isNarrow = std::ranges::all_of(colours, [&](const std::uint16_t* entries) {
        return *std::max_element(entries, entries + palette.size()) <= UINT8_MAX;
    });
    for (std::size_t i = 0; i < palette.size(); ++i) {
        for (int colour = 0; colour < 3; ++colour)
            palette[i][colour] = colours[colour][i] >> (isNarrow ? 0 : 8);
    }
    return palette;
}

} // namespace

bool tagsOnePicture(TiffHandle& tiff, int bits)
{
    const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const int photometric = tiff.field<std::uint16_t>(
        TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (photometric > PHOTOMETRIC_RGB) {
        std::array<char, 1024> whyNot{};
        return photometric == PHOTOMETRIC_PALETTE || photometric == PHOTOMETRIC_YCBCR
               || (bits == 8 && TIFFRGBAImageOK(tiff.get(), whyNot.data()));
    }
    const int colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if (samples != colours + 1)
        return samples == colours;
    // libtiff makes up the tag where it is missing, as it often is for RGBA.
    if (!readRawTags(tiff, TIFFCurrentDirOffset(tiff.get())).contains(TIFFTAG_EXTRASAMPLES))
        return colours == 3;
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

TiffColours::TiffColours(const TiffHandle& tiff, int compression, const StoredType& type,
                         const Shape& stored, bool appliesColourTags)
    : m_shape(stored), m_bits(type.bits)
{
    const int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    m_otherColours = otherColoursOf(photometric, compression);
    std::array<char, 1024> whyNot{};
    m_isConverted = m_otherColours && type.bits == 8 && stored.samples >= 3
                    && TIFFRGBAImageOK(tiff.get(), whyNot.data());
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG)
        TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);

    const bool applies = appliesColourTags && type.kind == StoredType::Kind::Unsigned;
    m_isInverted = applies && photometric == PHOTOMETRIC_MINISWHITE;
    m_showsInverted = !appliesColourTags && photometric == PHOTOMETRIC_MINISWHITE;
    if (m_isConverted)
        m_shape = {stored.width, stored.height, 3, PixelType::UInt8};
    if (photometric != PHOTOMETRIC_PALETTE || type.bits > 8)
        return;
    Palette palette = readPalette(tiff, type.bits);
    const PaletteKind kind = kindOfPalette(palette);
    m_showsInverted = kind == PaletteKind::FallingRamp;
    if (applies && !isRamp(kind)) {
        m_palette = std::move(palette);
        m_shape.samples = kind == PaletteKind::Greys ? 1 : 3;
    }
}

void TiffColours::expandPalette(const Plane& indices, const Plane& destination) const
{
    for (int y = 0; y < indices.shape.height; ++y) {
        auto* to = destination.row<std::uint8_t>(y);
        for (int x = 0; x < indices.shape.rowElements(); x += indices.shape.samples)
            to = std::copy_n(m_palette[indices.row<std::uint8_t>(y)[x]].begin(), m_shape.samples,
                             to);
    }
}

void TiffColours::invert(const Plane& plane) const
{
    visitType(m_shape.type, [&](auto pixel) {
        using Pixel = decltype(pixel);
        const auto white = static_cast<Pixel>(~std::uint64_t(0) >> (64 - m_bits));
        for (int y = 0; y < plane.shape.height; ++y) {
            auto* row = plane.row<Pixel>(y);
            for (int x = 0; x < plane.shape.rowElements(); x += m_shape.samples)
                row[x] = static_cast<Pixel>(white - row[x]);
        }
    });
}

} // namespace slicewise
