#include "app/saved/picture_sequence.h"

#include "gpu/core/error.h"

#include <cstring>

namespace slicewise {

void PictureSequence::add(const QImage& picture)
{
    const Shape shape{picture.width(), picture.height(), 3, PixelType::UInt8};
    if (!m_writer) {
        m_pixels.reserve(shape, 1);
        m_writer = openWriter({.path = m_path,
                               .replaces = true,
                               .stack = {"", shape, m_frames, {1, 1, m_frames}},
                               .framesPerSecond = m_framesPerSecond});
    }
    if (!(shape == m_pixels.shape()))
        throw OutputError("A movie's frames must have one size, and these differ.");
    const QImage packed = picture.convertToFormat(QImage::Format_RGB888);
    for (int y = 0; y < shape.height; ++y)
        std::memcpy(m_pixels[0].row(y), packed.constScanLine(y), shape.rowBytes());
    m_writer->write(m_pixels.batch());
}

} // namespace slicewise
