#include "app/formats/common/output_bytes.h"
#include "app/formats/pictures/picture_formats.h"
#include "app/io/convert.h"
#include "app/io/output_file.h"
#include "app/io/output_folder.h"
#include "app/io/parallel.h"
#include "gpu/core/error.h"

#include <QBuffer>
#include <QImage>
#include <QTransform>
#include <fmt/core.h>

namespace slicewise {
namespace {

const OutputRequest& checked(const OutputRequest& request)
{
    const Shape& shape = request.stack.shape;
    if (shape.type != PixelType::UInt8 && shape.type != PixelType::UInt16) {
        throw UsageError(fmt::format(
            "A PNG cannot hold {}. Convert the result to uint8 or uint16, with --type or convert, "
            "or save it as .tif.",
            pixelTypeNames.nameOf(shape.type)));
    }
    if (shape.samples == 2 || shape.samples > 4) {
        throw UsageError(
            fmt::format("PNGs are written as grey, RGB or RGBA, and these pixels have {} "
                        "samples. Use --gray or the step gray, or save them as .tif.",
                        shape.samples));
    }
    return request;
}

// A PNG has no tag for the orientation, so its pixels are turned as TIFF's number says.
QImage upright(const QImage& image, int orientation)
{
    if (orientation < 2 || orientation > 8)
        return image;
    const int flips = (orientation - 1) % 4;
    const QImage turned =
        orientation > 4 ? image.transformed(QTransform().rotate(90)).mirrored(true, false) : image;
    return turned.mirrored(flips == 1 || flips == 2, flips >= 2);
}

// A palette keeps the values of 8 bits. There is none for 16.
void invert(QImage& image)
{
    if (image.format() != QImage::Format_Grayscale8)
        return image.invertPixels();
    QList<QRgb> palette;
    for (int grey = 255; grey >= 0; --grey)
        palette << qRgb(grey, grey, grey);
    image.reinterpretAsFormat(QImage::Format_Indexed8);
    image.setColorTable(palette);
}

std::string pngOf(const Plane& plane, const StackInfo& stack)
{
    const Shape& shape = plane.shape;
    const bool isDeep = shape.type == PixelType::UInt16;
    QImage image(shape.width, shape.height,
                 shape.samples == 1
                     ? (isDeep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8)
                 : shape.samples == 3 ? (isDeep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888)
                                      : (isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888));
    if (image.isNull())
        throw std::bad_alloc();
    convertPlane(plane, {reinterpret_cast<std::byte*>(image.bits()),
                         {shape.width, shape.height, shape.samples == 1 ? 1 : 4, shape.type},
                         static_cast<std::size_t>(image.bytesPerLine())});
    image = upright(image, stack.orientation);
    if (stack.showsInverted)
        invert(image);
    if (stack.record)
        image.setText(pngRecordKey, QString::fromStdString(recordText(*stack.record)));
    QBuffer png;
    if (!image.save(&png, "png"))
        throw OutputError("Could not make a PNG of " + describe(shape) + ". Save it as .tif.");
    return png.data().toStdString();
}

bool isPlaneFile(const std::filesystem::directory_entry& entry)
{
    const std::string name = entry.path().filename();
    std::error_code unknown;
    return entry.is_regular_file(unknown) && name.starts_with("plane_") && name.ends_with(".png")
           && name.find_first_not_of("0123456789", 6) == name.size() - 4;
}

class PngWriter final : public PlaneWriter {
public:
    explicit PngWriter(const OutputRequest& request)
        : m_file(request.path, request.replaces), m_stack(request.stack)
    {
    }

    void write(const Batch& planes) override { m_file.write(bytesOf(pngOf(planes[0], m_stack))); }
    void commit() override { m_file.commit(); }

private:
    OutputFile m_file;
    StackInfo m_stack;
};

class PngFolderWriter final : public PlaneWriter {
public:
    explicit PngFolderWriter(const OutputRequest& request)
        : m_folder(request.path, request.replaces, isPlaneFile),
          m_stack(request.stack),
          m_digits(std::max<std::size_t>(4, std::to_string(request.stack.planes - 1).size()))
    {
    }

    void write(const Batch& planes) override
    {
        inParallel(planes.count, [&](int i) {
            m_folder.add(fmt::format("plane_{:0{}}.png", m_written + i, m_digits),
                         bytesOf(pngOf(planes[i], m_stack)));
        });
        m_written += planes.count;
    }

    void commit() override { m_folder.commit(); }

private:
    OutputFolder m_folder;
    StackInfo m_stack;
    std::size_t m_digits;
    int m_written = 0;
};

std::unique_ptr<PlaneWriter> openPngWriter(const OutputRequest& request)
{
    if (request.stack.planes > 1) {
        throw UsageError(
            fmt::format("A PNG holds one plane, and there are {}. For a folder of PNGs, end "
                        "the output's name in /.",
                        request.stack.planes));
    }
    return std::make_unique<PngWriter>(checked(request));
}

std::unique_ptr<PlaneWriter> openPngFolderWriter(const OutputRequest& request)
{
    return std::make_unique<PngFolderWriter>(checked(request));
}

std::string pngNote(const OutputRequest& request)
{
    if (!request.stack.showsInverted || request.stack.shape.type != PixelType::UInt16)
        return {};
    return "The input's lowest value is white, which a PNG of 16 bits cannot say, so it holds "
           "65535 minus each value.";
}

int pngCopies(const OutputRequest& /*request*/)
{
    return 3; // A QImage, its encoding, and a copy of that.
}

} // namespace

Writer pngWriter()
{
    return {.title = "",
            .endings = {".png"},
            .onlyFor = "one plane",
            .alwaysCompresses = true,
            .holdsRaggedStacks = true,
            .turnsUpright = true,
            .open = openPngWriter,
            .note = pngNote,
            .copiesHeld = pngCopies};
}

Writer pngFolderWriter()
{
    return {.title = "New folder of PNGs",
            .endings = {},
            .onlyFor = "a folder of PNGs",
            .alwaysCompresses = true,
            .holdsRaggedStacks = true,
            .turnsUpright = true,
            .parts = PartsGo::Nowhere,
            .open = openPngFolderWriter,
            .note = pngNote,
            .copiesHeld = pngCopies};
}

} // namespace slicewise
