#pragma once

#include "app/formats/tiff/tiff_colours.h"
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

    const Shape& shape() const { return m_colours.shape(); }
    // 1, unless each of a pixel's samples is a plane of its own.
    int bands() const { return m_bands; }
    bool isOnePicture() const { return tagsOnePicture(m_tiff, m_type.bits); }
    bool showsInverted() const { return m_colours.showsInverted(); }
    const char* otherColours() const { return m_colours.otherColours(); }
    bool isConvertedToRgb() const { return m_colours.isConvertedToRgb(); }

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
    bool readsBoxes() const { return TIFFIsTiled(m_tiff.get()) && !isConvertedToRgb(); }

private:
    struct Tiling {
        std::uint64_t width;
        std::uint64_t height;
        tmsize_t bytes;
        tmsize_t rowBytes;
        int layers; // Each holds samples of its own.
    };

    void shortenStripsToFile();
    Tiling tiling() const;
    void readSamples(const PixelBox& box, const Plane& destination, int band, int part, int parts);
    // The tile has so many columns and rows within the page.
    void readTile(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns, int rows);
    void readJpeg2000(const Tiling& tiles, std::uint32_t number, std::byte* to, int columns,
                      int rows);
    void refuseDamage(const std::string& damage) const;
    void readAsRgb(const Plane& destination);

    TiffHandle& m_tiff;
    int m_compression;
    StoredType m_type;
    Shape m_stored;
    int m_bands = 1;
    TiffColours m_colours;
    double m_leftOutValue;
};

} // namespace slicewise
