#include "app/formats/dicom/dicom_pixels.h"
#include "app/formats/dicom/dicom_tags.h"
#include "app/formats/dicom/dicom_values.h"
#include "app/formats/format.h"
#include "app/io/selection.h"
#include "app/io/stored_type.h"

#include <fmt/core.h>
#include <gdcmBoxRegion.h>
#include <gdcmException.h>
#include <gdcmImageRegionReader.h>
#include <gdcmUIDs.h>

#include <algorithm>

namespace slicewise {
namespace {

using Colours = gdcm::PhotometricInterpretation;

class DicomSource final : public PlaneSource {
public:
    explicit DicomSource(FilePointer file)
        : m_file(std::move(file)), m_pixelsAt(findPixelData(*m_file))
    {
        const std::size_t fragments = m_pixelsAt ? countFragments(*m_file, *m_pixelsAt) : 0;
        // GDCM reads single frames less well than all at once, so only a large file is read so.
        constexpr std::uint64_t largeFile = 32 << 20;
        if (m_file->size() > largeFile) {
            auto regions = std::make_unique<gdcm::ImageRegionReader>();
            regions->SetFileName(m_file->path().c_str());
            if (regions->ReadInformation() && canReadRegions(regions->GetImage())
                && (fragments == 0
                    || fragments == std::size_t(framesOf(regions->GetFile().GetDataSet()))))
                m_regions = std::move(regions);
        }
        if (!m_regions) {
            m_whole.SetFileName(m_file->path().c_str());
            if (!m_whole.Read())
                failToOpen();
        }
        describeImage();
        if (fragments > 0 && image().GetTransferSyntax().IsEncapsulated()
            && fragments < std::size_t(info().planes))
            m_file->fail(
                fmt::format("it is cut off, or its {} frames are one video stream", info().planes));
        if (!m_regions)
            joinFragments(m_whole.GetPixmap(), info().planes);
        findStoredBits();
    }

    const gdcm::DataSet& dataSet() const { return reader().GetFile().GetDataSet(); }

    // GDCM fills the missing part of a file that is cut off with zeros.
    std::uint64_t framesHeld() const
    {
        const gdcm::TransferSyntax& syntax = image().GetTransferSyntax();
        if (syntax.IsEncapsulated() || !m_pixelsAt)
            return info().planes;
        const std::uint64_t left = m_file->size() - std::min(m_file->size(), *m_pixelsAt);
        const bool sharesColour = image().GetPhotometricInterpretation() == Colours::YBR_FULL_422;
        const std::uint64_t frameBits = m_stored.elements() * format().GetBitsAllocated();
        return 8 * left / (sharesColour ? frameBits * 2 / 3 : frameBits);
    }

    void read(int index, const Plane& destination) const override
    {
        const HostStack frame(m_stored, 1);
        try {
            readStored(index, frame[0]);
        } catch (const gdcm::Exception&) { // The exception's text names only a line of GDCM's.
            failToDecode();
        }
        dropUnusedBits(frame[0], m_storedBits, m_bitsBelow);
        const Colours colours = image().GetPhotometricInterpretation();
        if (m_stored.samples == 3 && m_stored.type == PixelType::UInt8
            && (colours == Colours::YBR_FULL || colours == Colours::YBR_FULL_422))
            convertYbrToRgb(frame[0]);
        if (!m_expandsPalette)
            return convertPlane(frame[0], destination, m_rescales[index]);
        const HostStack rgb(info().shape, 1);
        if (!image().GetLUT().Decode(asChars(rgb[0]), rgb.shape().bytes(), asChars(frame[0]),
                                     m_stored.bytes()))
            m_file->fail("its palette is damaged");
        convertPlane(rgb[0], destination);
    }

private:
    static char* asChars(const Plane& plane) { return reinterpret_cast<char*>(plane.data); }

    static bool canReadRegions(const gdcm::Image& image)
    {
        const gdcm::PixelFormat& format = image.GetPixelFormat();
        return format.GetSamplesPerPixel() == 1 && format.GetBitsAllocated() % 8 == 0
               && image.GetPhotometricInterpretation() != Colours::PALETTE_COLOR
               && !image.GetTransferSyntax().IsEncoded()
               && image.GetTransferSyntax().GetSwapCode() == gdcm::SwapCode::LittleEndian;
    }

    const gdcm::PixmapReader& reader() const { return m_regions ? *m_regions : m_whole; }
    const gdcm::Pixmap& image() const { return reader().GetPixmap(); }
    const gdcm::PixelFormat& format() const { return image().GetPixelFormat(); }

    [[noreturn]] void failToOpen() const
    {
        const gdcm::Tag rows(0x0028, 0x0010);
        gdcm::Reader header;
        header.SetFileName(m_file->path().c_str());
        if (header.Read() && !header.GetFile().GetDataSet().FindDataElement(rows)) {
            // A file that calls itself a picture has been cut off before its size.
            gdcm::UIDs kind;
            const bool isKnown =
                kind.SetFromUID(textOf(header.GetFile().GetHeader(), {0x0002, 0x0002}).c_str());
            if (!isKnown || !kind.GetName() || !std::strstr(kind.GetName(), "Image Storage"))
                throw NoPicture(cannotRead(m_file->path(), "the DICOM file holds no picture"));
        }
        const gdcm::DataSet& tags = header.GetFile().GetDataSet();
        if (tags.FindDataElement(gdcm::Tag(0x7FE0, 0x0008))
            || tags.FindDataElement(gdcm::Tag(0x7FE0, 0x0009)))
            m_file->fail("its float pixels are deflated or big-endian, which is not supported");
        m_file->fail("the DICOM file is damaged or cut off, or GDCM cannot decode its kind");
    }

    StoredType storedType() const
    {
        using enum StoredType::Kind;
        const auto scalar = format().GetScalarType();
        const bool isFloat =
            scalar == gdcm::PixelFormat::FLOAT32 || scalar == gdcm::PixelFormat::FLOAT64;
        const int bits = format().GetBitsAllocated();
        const StoredType type{isFloat                                  ? Float
                              : format().GetPixelRepresentation() == 1 ? Signed
                                                                       : Unsigned,
                              bits == 1    ? 8
                              : bits == 12 ? 16
                                           : bits};
        if (!type.pixelType() || !type.isWhole())
            m_file->fail(fmt::format("its {}-bit samples are not supported", bits));
        return type;
    }

    void describeImage()
    {
        m_stored = m_file->checkedShape(image().GetColumns(), image().GetRows(),
                                        format().GetSamplesPerPixel(), *storedType().pixelType());
        const unsigned frames = image().GetNumberOfDimensions() > 2 ? image().GetDimension(2) : 1;
        if (frames == 0 || frames > m_file->size())
            m_file->fail(fmt::format("its header claims {} frames", frames));
        const gdcm::DataSet& tags = dataSet();
        const Colours colours = image().GetPhotometricInterpretation();
        if (m_stored.samples > 1 && sizeOf(m_stored.type) > 1
            && image().GetTransferSyntax() == gdcm::TransferSyntax::RLELossless)
            m_file->fail(
                "it is run-length coded colour of over 8 bits, which GDCM decodes wrongly");
        Shape shape = m_stored;
        m_rescales.resize(frames);
        m_expandsPalette = colours == Colours::PALETTE_COLOR && !hasRampPalette(tags);
        if (m_expandsPalette)
            shape.samples = 3;
        else if (shape.samples == 1)
            m_rescales = rescalesOf(tags, static_cast<int>(frames));
        for (const Rescale& rescale : m_rescales)
            shape.type = commonType(shape.type, rescale.typeFor(m_stored.type));

        info() = {"dicom", shape, static_cast<int>(frames)};
        info().calibration = calibrationOf(tags);
        info().metadata.window = shape.samples == 1 ? windowOf(tags) : std::nullopt;
        info().place = placeOf(tags, info().planes);
        info().showsInverted = showsInverted(tags);
        info().isSerial = !m_regions && frames > 1;
    }

    // Old files may keep their bits at the top of a sample, where GDCM would clear them.
    void findStoredBits()
    {
        constexpr std::uint16_t highBit = 0x0102;
        const int top = imageNumberOf(dataSet(), highBit) + 1;
        m_storedBits = format().GetBitsStored();
        if (image().GetTransferSyntax().IsEncapsulated() || top <= m_storedBits
            || top > format().GetBitsAllocated())
            return;
        m_bitsBelow = top - m_storedBits;
        gdcm::PixelFormat whole = format();
        whole.SetBitsStored(whole.GetBitsAllocated());
        (m_regions ? *m_regions : m_whole).GetPixmap().SetPixelFormat(whole);
    }

    void readStored(int index, const Plane& frame) const
    {
        if (m_regions) {
            gdcm::BoxRegion box;
            box.SetDomain(0, m_stored.width - 1, 0, m_stored.height - 1, index, index);
            m_regions->SetRegion(box);
            if (!m_regions->ReadIntoBuffer(asChars(frame), m_stored.bytes()))
                failToDecode();
            return;
        }
        const std::byte* all = allFrames();
        const std::size_t count = m_stored.elements();
        if (format().GetBitsAllocated() == 1) { // From the lowest bit up, with no gaps.
            for (std::size_t i = 0, bit = index * count; i < count; ++i, ++bit)
                frame.data[i] = all[bit / 8] >> bit % 8 & std::byte(1);
            return;
        }
        const std::size_t width = m_stored.width;
        const Strides interleaved{width * m_stored.samples, std::size_t(m_stored.samples), 1};
        const Strides planar{width, 1, width * m_stored.height};
        reorder(all + index * m_stored.bytes(),
                image().GetPlanarConfiguration() ? planar : interleaved, frame.data, interleaved,
                m_stored, sizeOf(m_stored.type));
    }

    const std::byte* allFrames() const
    {
        const std::size_t bytes = m_stored.bytes() * info().planes;
        if (format().GetBitsAllocated() == 1) {
            const gdcm::ByteValue* bits = image().GetDataElement().GetByteValue();
            if (!bits || std::size_t(bits->GetLength()) * 8 < bytes)
                failToDecode();
            return reinterpret_cast<const std::byte*>(bits->GetPointer());
        }
        if (!m_frames) {
            std::unique_ptr<char[]> frames(new char[std::max(bytes, image().GetBufferLength())]);
            if (image().GetBufferLength() < bytes || !image().GetBuffer(frames.get()))
                failToDecode();
            // GDCM swaps big-endian pixels as 16-bit words, whatever their size.
            if (format().GetBitsAllocated() == 32
                && image().GetTransferSyntax().GetSwapCode() == gdcm::SwapCode::BigEndian) {
                for (std::size_t at = 0; at < bytes; at += 4)
                    std::swap_ranges(&frames[at], &frames[at + 2], &frames[at + 2]);
            }
            m_frames = std::move(frames);
        }
        return reinterpret_cast<const std::byte*>(m_frames.get());
    }

    [[noreturn]] void failToDecode() const
    {
        const char* syntax = image().GetTransferSyntax().GetString();
        m_file->fail(fmt::format("its pixels are damaged, or GDCM cannot decode transfer syntax {}",
                                 syntax ? syntax : "?"));
    }

    FilePointer m_file;
    std::optional<std::uint64_t> m_pixelsAt;
    gdcm::PixmapReader m_whole; // An ImageReader would abort on spacings that it dislikes.
    std::unique_ptr<gdcm::ImageRegionReader> m_regions;
    Shape m_stored;
    bool m_expandsPalette = false;
    int m_storedBits = 0;
    int m_bitsBelow = 0;
    std::vector<Rescale> m_rescales;
    mutable std::unique_ptr<char[]> m_frames;
};

NewSource openDicom(const Opening& opening)
{
    std::shared_ptr<DicomSource> source;
    try {
        if (NewSource floats = openFloatPixels(opening.file))
            return floats;
        source = std::make_shared<DicomSource>(opening.file);
    } catch (const gdcm::Exception&) {
        opening.file->fail("the DICOM file is damaged or cut off");
    }
    const std::uint64_t held = source->framesHeld();
    if (held == 0)
        opening.file->fail("the file is cut off");
    const std::string& path = opening.file->path();
    return keepWholePlanes(withModalityTable(source, source->dataSet(), path), held, path);
}

// Old files start with their first element, which is a short one of group 2 or 8.
bool startsWithElement(std::string_view start)
{
    const auto group = numberAt<std::uint16_t>(start, 0);
    const auto length = numberAt<std::uint32_t>(start, 4);
    const std::string_view kind = start.substr(std::min<std::size_t>(4, start.size()), 2);
    return (group == 2 || group == 8) && numberAt<std::uint16_t>(start, 2) <= 0x16
           && (kind == "UL" || kind == "CS" || kind == "OB" || kind == "UI"
               || (length < 80 && numberAt<std::uint16_t>(start, 8 + length) == group
                   && length > 2));
}

Match recogniseDicom(const Opening& opening)
{
    constexpr std::size_t markAt = 128;
    const std::string_view start = opening.start;
    if (start.size() > markAt && start.substr(markAt, 4) == "DICM")
        return Match::Yes;
    return startsWithElement(start) ? Match::Perhaps : Match::No;
}

} // namespace

Format dicomFormat()
{
    return {.name = "dicom",
            .title = "DICOM",
            .endings = {".dcm"},
            .mimeType = "application/dicom",
            .turn = Turn::First, // The 128 bytes before the mark may be a TIFF header.
            .recognise = recogniseDicom,
            .read = openDicom,
            .fragileLibrary = "GDCM"};
}

} // namespace slicewise
