#pragma once

#include "app/io/input_file.h"
#include "app/io/stored_type.h"
#include "app/io/tiff_handle.h"

namespace slicewise {

// The page that a handle is on.
class TiffPage {
public:
    // In ImageJ and OME files a palette and MinIsWhite are display settings, and change no value.
    TiffPage(const InputFile& file, TiffHandle& tiff, bool appliesColourTags);

    const Shape& shape() const { return m_shape; }
    void read(const Plane& destination);

private:
    void readSamples(const Plane& destination);
    void expandPalette(const Plane& indices, const Plane& destination) const;
    void invert(const Plane& plane) const;

    const InputFile& m_file;
    TiffHandle& m_tiff;
    StoredType m_type;
    Shape m_stored;
    Shape m_shape;
    bool m_hasPalette = false;
    bool m_isInverted = false;
};

} // namespace slicewise
