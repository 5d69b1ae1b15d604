// PNG and JPEG, through Qt.

#include "app/io/formats.h"

#include <QBuffer>
#include <QImageReader>

#include <cstring>

namespace slicewise {
namespace {

constexpr int allocationLimitMegabytes = 16384; // Qt's own is too low for large scans.

// Qt widens most pictures to four samples; this says which of them the file really has.
struct Conversion {
    QImage::Format format;
    int storedSamples;
    std::vector<int> samples;
};

Conversion conversionFor(bool isColour, bool hasAlpha, bool isDeep)
{
    const QImage::Format wide = isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888;
    if (isColour)
        return {wide, 4, hasAlpha ? std::vector{0, 1, 2, 3} : std::vector{0, 1, 2}};
    return {wide, 4, hasAlpha ? std::vector{0, 3} : std::vector{0}};
}

// Qt decodes a JPEG that is cut off without an error, and makes the rest grey.
bool hasEndOfImage(std::string_view jpeg)
{
    const auto byteAt = [&](std::size_t at) { return static_cast<unsigned char>(jpeg[at]); };
    constexpr unsigned char startOfScan = 0xDA;
    std::size_t at = 2; // Segments are skipped whole, because a thumbnail in one has an end too.
    while (at + 4 <= jpeg.size() && !(byteAt(at) == 0xFF && byteAt(at + 1) == startOfScan)) {
        const bool isSegment = byteAt(at) == 0xFF && byteAt(at + 1) != 0xFF;
        at += isSegment ? 2 + (byteAt(at + 2) << 8 | byteAt(at + 3)) : 1;
    }
    return jpeg.find("\xFF\xD9", at) != std::string_view::npos;
}

class PictureSource final : public PlaneSource {
public:
    PictureSource(const InputFile& file, const char* format)
    {
        const std::string bytes = file.text(0, file.size());
        const bool isPng = format == std::string_view("png");
        if (!isPng && !hasEndOfImage(bytes))
            file.fail("the file is cut off");
        QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
        QBuffer buffer(&data);
        QImageReader::setAllocationLimit(allocationLimitMegabytes);
        QImageReader reader(&buffer, format);
        reader.setAutoTransform(true);
        if (!reader.read(&m_image)) {
            file.fail(reader.error() == QImageReader::UnsupportedFormatError
                          ? "Qt's plug-in for this format is not installed"
                          : "the picture is damaged, cut off or too large");
        }

        // In a PNG these two bytes of the header are the bit depth and the colour type.
        const int depth = isPng ? bytes[24] : 8;
        const bool isColour =
            isPng ? (bytes[25] & 2) : m_image.format() != QImage::Format_Grayscale8;
        const bool hasAlpha = isPng && (bytes[25] & 4);
        const bool isPlainGrey = m_image.format() == QImage::Format_Grayscale8
                                 || m_image.format() == QImage::Format_Grayscale16;
        m_conversion = isPlainGrey ? Conversion{m_image.format(), 1, {0}}
                                   : conversionFor(isColour, hasAlpha, depth == 16);
        m_image.convertTo(m_conversion.format);
        if (m_image.isNull())
            throw std::bad_alloc();
        if (!isColour && depth < 8) // Qt stretches these to 255.
            m_divisor = 255 / ((1 << depth) - 1);
        m_info = {format,
                  file.checkedShape(m_image.width(), m_image.height(), m_conversion.samples.size(),
                                    depth == 16 ? PixelType::UInt16 : PixelType::UInt8),
                  1};
    }

    const StackInfo& info() const override { return m_info; }

    void read(int /*index*/, const Plane& destination) const override
    {
        if (m_info.shape.type == PixelType::UInt16)
            copyTo<std::uint16_t>(destination);
        else
            copyTo<std::uint8_t>(destination);
    }

private:
    template <class T>
    void copyTo(const Plane& destination) const
    {
        for (int y = 0; y < m_image.height(); ++y) {
            const auto* from = reinterpret_cast<const T*>(m_image.constScanLine(y));
            T* to = destination.row<T>(y);
            for (int x = 0; x < m_image.width(); ++x, from += m_conversion.storedSamples) {
                for (const int sample : m_conversion.samples)
                    *to++ = static_cast<T>(from[sample] / m_divisor);
            }
        }
    }

    QImage m_image;
    Conversion m_conversion{};
    int m_divisor = 1;
    StackInfo m_info;
};

} // namespace

SourcePointer openPicture(const std::shared_ptr<const InputFile>& file, std::string_view start)
{
    if (start.starts_with("\x89PNG"))
        return std::make_shared<PictureSource>(*file, "png");
    if (start.starts_with("\xFF\xD8\xFF"))
        return std::make_shared<PictureSource>(*file, "jpeg");
    return nullptr;
}

} // namespace slicewise
