#pragma once

#include "app/formats/common/palette.h"
#include "app/formats/tiff/tiff_handle.h"
#include "app/io/stored_type.h"
#include "gpu/core/geometry.h"

namespace slicewise {

// Whether the tags of the handle's page make its samples grey or colours, with or without alpha.
bool tagsOnePicture(TiffHandle& tiff, int bits);

// What a page's colour tags make of its stored samples.
class TiffColours {
public:
    TiffColours() = default;
    // It also has libtiff decode JPEG's YCbCr as RGB.
    TiffColours(const TiffHandle& tiff, int compression, const StoredType& type,
                const Shape& stored, bool appliesColourTags);

    const Shape& shape() const { return m_shape; }
    // What the colours are stored as, if not as grey, RGB or a palette.
    const char* otherColours() const { return m_otherColours; }
    bool isConvertedToRgb() const { return m_isConverted; }
    bool hasPalette() const { return !m_palette.empty(); }
    bool isInverted() const { return m_isInverted; }
    bool showsInverted() const { return m_showsInverted; }
    bool changesValues() const { return m_isConverted || hasPalette() || m_isInverted; }

    void expandPalette(const Plane& indices, const Plane& destination) const;
    void invert(const Plane& plane) const;

private:
    Shape m_shape;
    int m_bits = 0;
    const char* m_otherColours = nullptr;
    bool m_isConverted = false;
    Palette m_palette; // Empty, unless the samples are to be looked up in it.
    bool m_isInverted = false;
    bool m_showsInverted = false;
};

} // namespace slicewise
