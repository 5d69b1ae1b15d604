#pragma once

#include "app/formats/common/palette.h"
#include "app/formats/tiff/tiff_handle.h"
#include "app/io/stored_type.h"
#include "gpu/core/geometry.h"

namespace slicewise {

// What a file's convention changes in the reading of its pages.
struct PageRules {
    enum class Samples { AsTagged, Together, Channels };

    // In ImageJ and OME files a palette and MinIsWhite are display settings, and change no value.
    bool appliesColourTags = true;
    Samples samples = Samples::AsTagged;
    bool countsDecodedBytes = false; // As LSM does, in the lengths of compressed strips.
    double leftOutValue = 0;         // For tiles that were never written.
};

// The page that a handle is on.
class TiffPage {
public:
    TiffPage(TiffHandle& tiff, const PageRules& rules);

    const Shape& shape() const { return m_shape; }
    // 1, unless each of a pixel's samples is a plane of its own.
    int bands() const { return m_bands; }
    // Whether its tags make the samples grey or colours, with or without alpha.
    bool isOnePicture() const;
    bool showsInverted() const { return m_showsInverted; }
    // What its colours are stored as, if not as grey, RGB or a palette.
    const char* otherColours() const { return m_otherColours; }
    bool isConvertedToRgb() const { return m_isConverted; }

    // Fails if the file is too small for it.
    void requireRoom() const;
    bool isWithinFile() const;
    // If its samples are stored as they are, in one piece: where, and how.
    std::optional<std::uint64_t> plainOffset() const;
    StoredType plainType() const;

    // Into how many parts it is worth splitting, for as many handles to read side by side.
    int partsOf(const PixelBox& box) const;
    // Unless the page readsBoxes(), the box must be all of it.
    void read(const PixelBox& box, const Plane& destination, int band, int part, int parts);
    bool readsBoxes() const { return TIFFIsTiled(m_tiff.get()) && !m_isConverted; }

private:
    struct Tiling {
        std::uint64_t width;
        std::uint64_t height;
        tmsize_t bytes;
        tmsize_t rowBytes;
        int layers; // Each holds samples of its own.
    };

    void chooseColours(bool appliesColourTags);
    Palette readPalette() const;
    void shortenStripsToFile();
    Tiling tiling() const;
    void readSamples(const PixelBox& box, const Plane& destination, int band, int part, int parts);
    // The tile has so many columns and rows within the page.
    void readTile(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns, int rows);
    void readJpeg2000(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns,
                      int rows);
    void refuseDamage(const std::string& damage) const;
    void readAsRgb(const Plane& destination);
    void expandPalette(const Plane& indices, const Plane& destination) const;
    void invert(const Plane& plane) const;

    TiffHandle& m_tiff;
    int m_compression;
    StoredType m_type;
    Shape m_stored;
    Shape m_shape;
    int m_bands = 1;
    const char* m_otherColours = nullptr;
    bool m_isConverted = false;
    Palette m_palette; // Empty, unless the samples are to be looked up in it.
    bool m_showsInverted = false;
    double m_leftOutValue;
    bool m_isInverted = false;
};

} // namespace slicewise
