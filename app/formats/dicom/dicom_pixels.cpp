#include "app/formats/dicom/dicom_pixels.h"

#include "app/formats/arrays/array_source.h"
#include "app/formats/dicom/dicom_tags.h"
#include "app/io/mapped_planes.h"
#include "gpu/core/arithmetic.h"

#include <gdcmBitmap.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfFragments.h>

#include <algorithm>

namespace slicewise {
namespace {

constexpr std::uint16_t pixelGroup = 0x7FE0;

// GDCM aborts if it is to read only a part of such a file, so it cannot be asked.
bool isDeflated(const InputFile& file)
{
    constexpr std::size_t metaBytes = 1024;
    return file.textUpTo(0, metaBytes).find("1.2.840.10008.1.2.1.99") != std::string::npos;
}

// The reader is left with the tags before it.
std::optional<std::uint64_t> findValue(const InputFile& file, std::uint16_t element,
                                       gdcm::Reader& header)
{
    if (isDeflated(file))
        return std::nullopt;
    const gdcm::Tag tag(pixelGroup, element);
    header.SetFileName(file.path().c_str());
    if (!header.ReadUpToTag(tag, {tag, gdcm::Tag(pixelGroup, 0x0010)}))
        return std::nullopt;
    return header.GetStreamCurrentPosition();
}

// The tag comes 12 bytes before its value, or 8 if the file names no types.
bool isValueOf(const InputFile& file, std::uint64_t offset, std::uint16_t element)
{
    constexpr std::uint64_t longestHead = 12;
    if (offset < longestHead || offset > file.size())
        return false;
    const std::string head = file.text(offset - longestHead, longestHead);
    const std::uint32_t tag = std::uint32_t(element) << 16 | pixelGroup;
    return numberAt<std::uint32_t>(head, 0) == tag || numberAt<std::uint32_t>(head, 4) == tag;
}

// JPEG and JPEG-LS, bare JPEG 2000, and JPEG 2000 in its boxes.
bool startsFrame(std::string_view fragment)
{
    using namespace std::string_view_literals;
    return fragment.starts_with("\xFF\xD8\xFF") || fragment.starts_with("\xFF\x4F\xFF\x51")
           || fragment.starts_with("\0\0\0\x0CjP  "sv);
}

} // namespace

std::optional<std::uint64_t> findPixelData(const InputFile& file)
{
    gdcm::Reader header;
    return findValue(file, 0x0010, header);
}

std::size_t countFragments(const InputFile& file, std::uint64_t offset)
{
    constexpr std::uint64_t headBytes = 8;
    constexpr std::uint32_t itemTag = 0xE000FFFE;
    constexpr std::uint32_t endTag = 0xE0DDFFFE;
    std::size_t items = 0;
    for (; offset <= file.size() && file.size() - offset >= headBytes; ++items) {
        const std::string head = file.text(offset, headBytes);
        if (numberAt<std::uint32_t>(head, 0) == endTag)
            break;
        if (numberAt<std::uint32_t>(head, 0) != itemTag)
            return 0;
        offset += headBytes + numberAt<std::uint32_t>(head, 4);
        if (offset > file.size())
            file.fail("the file is cut off");
    }
    return items > 0 ? items - 1 : 0; // The first is a table of offsets.
}

void joinFragments(gdcm::Bitmap& image, std::size_t frames)
{
    const gdcm::SequenceOfFragments* pieces = image.GetDataElement().GetSequenceOfFragments();
    if (!pieces || frames == 1 || pieces->GetNumberOfFragments() <= frames)
        return;
    std::vector<std::string> streams;
    for (std::size_t i = 0; i < pieces->GetNumberOfFragments(); ++i) {
        const gdcm::ByteValue* value = pieces->GetFragment(i).GetByteValue();
        const auto piece = value ? std::string_view(value->GetPointer(), value->GetLength()) : "";
        if (streams.empty() || startsFrame(piece))
            streams.emplace_back();
        streams.back() += piece;
    }
    if (streams.size() != frames)
        return;
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> joined = new gdcm::SequenceOfFragments;
    for (std::string& stream : streams) {
        gdcm::Fragment fragment;
        fragment.SetByteValue(stream.data(), static_cast<std::uint32_t>(stream.size()));
        joined->AddFragment(fragment);
        std::string().swap(stream);
    }
    image.GetDataElement().SetValue(*joined);
}

void dropUnusedBits(const Plane& plane, int stored, int below)
{
    visitType(plane.shape.type, [&](auto pixel) {
        using Pixel = decltype(pixel);
        if constexpr (std::is_integral_v<Pixel>) {
            const int unused = std::clamp<int>(8 * sizeof pixel - stored, 0, 31);
            const int above = std::max(0, unused - below);
            for (Pixel& value :
                 std::span(plane.row<Pixel>(0), unused > 0 ? plane.shape.elements() : 0))
                value =
                    static_cast<Pixel>(static_cast<Pixel>(std::uint32_t(value) << above) >> unused);
        }
    });
}

void convertYbrToRgb(const Plane& plane)
{
    auto* pixel = plane.row<std::uint8_t>(0);
    for (const auto* end = pixel + plane.shape.elements(); pixel < end; pixel += 3) {
        const double luma = pixel[0];
        const double blue = pixel[1] - 128;
        const double red = pixel[2] - 128;
        pixel[0] = convertPixel<std::uint8_t>(luma + 1.402 * red);
        pixel[1] = convertPixel<std::uint8_t>(luma - 0.344136 * blue - 0.714136 * red);
        pixel[2] = convertPixel<std::uint8_t>(luma + 1.772 * blue);
    }
}

NewSource openFloatPixels(const FilePointer& file)
{
    constexpr std::uint16_t rows = 0x0010;
    constexpr std::uint16_t columns = 0x0011;
    for (const int bits : {32, 64}) {
        const std::uint16_t element = bits == 32 ? 0x0008 : 0x0009;
        gdcm::Reader header;
        const auto offset = findValue(*file, element, header);
        const gdcm::DataSet& tags = header.GetFile().GetDataSet();
        if (!offset || !isValueOf(*file, *offset, element)) {
            if (constexpr std::uint16_t bitsAllocated = 0x0100;
                imageNumberOf(tags, bitsAllocated) != 64)
                break;
            continue;
        }
        const ArrayLayout layout{
            .axes = {{std::uint64_t(framesOf(tags)), std::uint64_t(imageNumberOf(tags, rows)),
                      std::uint64_t(imageNumberOf(tags, columns))},
                     "zyx"},
            .type = {StoredType::Kind::Float, bits}};
        NewSource source = openFileArray("dicom", file, *offset, layout);
        const std::vector<Rescale> rescales = rescalesOf(tags, source->info().planes);
        if (std::ranges::count(rescales, Rescale()) < std::ssize(rescales)) {
            Shape shape = source->info().shape;
            shape.type = PixelType::Float64;
            source =
                mapPlanes(source, shape, [rescales](const Plane& from, const Plane& to, int frame) {
                    convertPlane(from, to, rescales[frame]);
                });
        }
        source->info().calibration = calibrationOf(tags);
        source->info().place = placeOf(tags, source->info().planes);
        return source;
    }
    return nullptr;
}

} // namespace slicewise
