// PNG, JPEG and BMP, through Qt. Opening reads only the header, so that a large folder opens soon.

#include "app/formats/common/jpeg_damage.h"
#include "app/formats/common/palette.h"
#include "app/formats/pictures/picture_formats.h"

#include <QBuffer>
#include <QFile>
#include <QImageReader>
#include <fmt/core.h>

namespace slicewise {
namespace {

constexpr int allocationLimitMegabytes = 16384; // Qt's own is too low for large scans.
constexpr std::size_t tailBytes = 64;

// Qt widens most pictures to four samples; this says what the file really has.
struct Samples {
    bool isColour = true;
    bool hasAlpha = false;
    int bits = 8;

    std::vector<int> amongFour() const
    {
        if (isColour)
            return hasAlpha ? std::vector{0, 1, 2, 3} : std::vector{0, 1, 2};
        return hasAlpha ? std::vector{0, 3} : std::vector{0};
    }
};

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
    PictureSource(const Opening& opening, const char* format) : m_file(opening.file)
    {
        info() = {format, {}, 1};
        const std::uint64_t size = m_file->size();
        const std::string tail =
            m_file->textUpTo(size - std::min<std::uint64_t>(size, tailBytes), tailBytes);
        if (info().format == "png")
            readPngHeader(opening.start, tail);
        else if (info().format == "jpeg")
            readJpegHeader(tail);
        else
            readBmpHeader();
    }

    void read(int /*index*/, const Plane& destination) const override
    {
        QImage image = decoded();
        if (image.width() != destination.shape.width || image.height() != destination.shape.height)
            m_file->fail("it has changed since it was opened");
        if (m_keepsIndices && image.format() == QImage::Format_Indexed8)
            image.reinterpretAsFormat(QImage::Format_Grayscale8);
        const bool isDeep = m_samples.bits == 16;
        const bool isPlainGrey =
            destination.shape.samples == 1
            && image.format() == (isDeep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8);
        if (!isPlainGrey)
            image.convertTo(isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
        if (image.isNull())
            throw std::bad_alloc();
        if (isDeep)
            copy<std::uint16_t>(image, isPlainGrey ? 1 : 4, destination);
        else
            copy<std::uint8_t>(image, isPlainGrey ? 1 : 4, destination);
    }

private:
    void setSize(std::uint64_t width, std::uint64_t height, double storedBits, double bestRatio)
    {
        info().shape =
            m_file->checkedShape(width, height, m_samples.amongFour().size(),
                                 m_samples.bits == 16 ? PixelType::UInt16 : PixelType::UInt8);
        m_file->requireRoomFor(double(width) * double(height) * storedBits / 8, bestRatio);
    }

    void readPngHeader(std::string_view start, std::string_view tail)
    {
        const auto depth = numberAt<std::uint8_t>(start, 24);
        const auto colours = numberAt<std::uint8_t>(start, 25);
        if (depth == 0 || depth > 16)
            m_file->fail("the picture is damaged or cut off");
        m_samples = {(colours & 2) != 0, (colours & 4) != 0, depth};
        readPngChunks((colours & 1) != 0);
        setSize(numberAt<std::uint32_t>(start, 16, true), numberAt<std::uint32_t>(start, 20, true),
                depth, bestDeflateRatio);
        if (tail.find("IEND") == std::string_view::npos)
            decoded(); // The PNG is cut off, or other bytes follow its end.
    }

    // Reads the chunks that come before the pixels.
    void readPngChunks(bool isIndexed)
    {
        constexpr std::uint64_t framing = 12; // A chunk's length, name and checksum.
        constexpr std::uint64_t longestRead = 768;
        for (std::uint64_t at = 8;;) {
            const std::string chunk = m_file->textUpTo(at, framing + longestRead);
            if (chunk.size() < framing || chunk.substr(4, 4) == "IDAT")
                return;
            const std::uint64_t length = numberAt<std::uint32_t>(chunk, 0, true);
            const std::string name = chunk.substr(4, 4);
            const std::string data = chunk.substr(8, length);
            if (const auto frames = numberAt<std::uint32_t>(data, 0, true);
                name == "acTL" && frames > 1) {
                info().noteMissing(fmt::format(
                    "\"{}\" is an animation of {} frames, of which only the first is read.",
                    m_file->path(), frames));
            } else if (name == "PLTE" && isIndexed) {
                takePalette(data, 3);
            } else if (name == "tRNS") {
                m_transparency = {at, framing + length};
            } else if (data.starts_with(pngRecordKey)) {
                info().record = parseRecord(
                    QImageReader(reopened().get(), "png").text(pngRecordKey).toStdString());
            }
            at += framing + length;
        }
    }

    // A ramp shows the indices, if it has an entry for each. A shorter one is the picture's
    // colours.
    void takePalette(std::string_view bytes, std::size_t entryBytes)
    {
        constexpr std::size_t wholeRamp = 256;
        Palette palette;
        for (std::size_t at = 0; at + 3 <= bytes.size(); at += entryBytes)
            palette.push_back({std::uint8_t(bytes[at]), std::uint8_t(bytes[at + 1]),
                               std::uint8_t(bytes[at + 2])});
        const PaletteKind kind = kindOfPalette(palette);
        m_keepsIndices = isRamp(kind) && palette.size() == wholeRamp;
        info().showsInverted = m_keepsIndices && kind == PaletteKind::FallingRamp;
        m_samples = {!m_keepsIndices && !isGrey(palette)};
    }

    std::unique_ptr<QFile> reopened() const
    {
        auto file = std::make_unique<QFile>();
        file->open(InputFile(m_file->path()).releaseDescriptor(), QIODevice::ReadOnly,
                   QFile::AutoCloseHandle);
        return file;
    }

    void readJpegHeader(std::string_view tail)
    {
        if (!tail.ends_with("\xFF\xD9") && !hasEndOfImage(m_file->text(0, m_file->size())))
            m_file->fail("the file is cut off");
        const auto file = reopened();
        QImageReader reader(file.get(), "jpeg");
        QSize size = reader.size();
        if (!size.isValid())
            fail();
        if (reader.transformation() & QImageIOHandler::TransformationRotate90)
            size.transpose();
        m_samples.isColour = reader.imageFormat() != QImage::Format_Grayscale8;
        constexpr double bestRatio = 4096;
        setSize(size.width(), size.height(), 8, bestRatio);
    }

    void readBmpHeader()
    {
        const std::string start = m_file->textUpTo(0, 2048);
        const auto headerBytes = numberAt<std::uint32_t>(start, 14);
        const bool isOld = headerBytes == 12;
        const std::int64_t width =
            isOld ? numberAt<std::uint16_t>(start, 18) : numberAt<std::int32_t>(start, 18);
        const std::int64_t height =
            isOld ? numberAt<std::uint16_t>(start, 20) : numberAt<std::int32_t>(start, 22);
        const int bits = numberAt<std::uint16_t>(start, isOld ? 24 : 28);
        const auto compression = isOld ? 0 : numberAt<std::uint32_t>(start, 30);
        const std::size_t paletteEnd =
            std::min<std::size_t>(numberAt<std::uint32_t>(start, 10), start.size());
        if (const std::size_t paletteAt = std::min<std::size_t>(14 + headerBytes, paletteEnd);
            bits <= 8)
            takePalette(start.substr(paletteAt, paletteEnd - paletteAt), isOld ? 3 : 4);
        const bool isRunLength = compression == 1 || compression == 2;
        setSize(std::abs(width), std::abs(height), bits, isRunLength ? bestDeflateRatio : 1);
    }

    QImage decoded() const
    {
        std::string bytes = m_file->text(0, m_file->size());
        bytes.erase(m_transparency.first, m_transparency.second);
        QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
        QBuffer buffer(&data);
        QImageReader reader(&buffer, info().format.c_str());
        reader.setAutoTransform(true);
        QImage image;
        const JpegDamageWatch watch;
        if (!reader.read(&image))
            fail();
        if (!watch.damage().empty())
            m_file->fail(fmt::format("the picture is damaged ({})", watch.damage()));
        return image;
    }

    [[noreturn]] void fail() const
    {
        m_file->fail(QImageReader::supportedImageFormats().contains(info().format.c_str())
                         ? "the picture is damaged, cut off or too large"
                         : "Qt's plug-in for this format is not installed");
    }

    template <class T>
    void copy(const QImage& image, int storedSamples, const Plane& destination) const
    {
        const std::vector<int> samples = m_samples.amongFour();
        // Qt stretches grey of fewer bits to 255.
        const int divisor =
            !m_samples.isColour && m_samples.bits < 8 ? 255 / ((1 << m_samples.bits) - 1) : 1;
        for (int y = 0; y < image.height(); ++y) {
            const auto* from = reinterpret_cast<const T*>(image.constScanLine(y));
            T* to = destination.row<T>(y);
            if (storedSamples == 1 && divisor == 1) {
                std::copy_n(from, image.width(), to);
                continue;
            }
            for (int x = 0; x < image.width(); ++x, from += storedSamples) {
                for (const int sample : samples)
                    *to++ = divisor == 1 ? from[sample] : static_cast<T>(from[sample] / divisor);
            }
        }
    }

    FilePointer m_file;
    Samples m_samples;
    bool m_keepsIndices = false;
    // Where a PNG's chunk of transparent values lies, and its length. Qt would make them 0.
    std::pair<std::size_t, std::size_t> m_transparency;
};

Match recognisePng(const Opening& opening)
{
    return matchIf(opening.start.starts_with("\x89PNG"));
}

Match recogniseJpeg(const Opening& opening)
{
    return matchIf(opening.start.starts_with("\xFF\xD8\xFF"));
}

Match recogniseBmp(const Opening& opening)
{
    constexpr std::array<std::uint32_t, 7> headerSizes{12, 40, 52, 56, 64, 108, 124};
    return matchIf(opening.start.starts_with("BM")
                   && std::ranges::count(headerSizes, numberAt<std::uint32_t>(opening.start, 14))
                          > 0);
}

NewSource openPicture(const Opening& opening, const char* format)
{
    [[maybe_unused]] static const bool isSet =
        (QImageReader::setAllocationLimit(allocationLimitMegabytes), true);
    return std::make_shared<PictureSource>(opening, format);
}

} // namespace

Format pngFormat()
{
    return {.name = "png",
            .title = "PNG",
            .endings = {".png"},
            .mimeType = "image/png",
            .turn = Turn::Last,
            .recognise = recognisePng,
            .read = [](const Opening& opening) { return openPicture(opening, "png"); },
            .writers = {pngWriter(), pngFolderWriter()}};
}

Format jpegFormat()
{
    return {.name = "jpeg",
            .title = "JPEG",
            .endings = {".jpg", ".jpeg"},
            .mimeType = "image/jpeg",
            .turn = Turn::Last,
            .recognise = recogniseJpeg,
            .read = [](const Opening& opening) { return openPicture(opening, "jpeg"); }};
}

Format bmpFormat()
{
    return {.name = "bmp",
            .title = "BMP",
            .endings = {".bmp"},
            .mimeType = "image/bmp",
            .turn = Turn::Last,
            .recognise = recogniseBmp,
            .read = [](const Opening& opening) { return openPicture(opening, "bmp"); }};
}

} // namespace slicewise
