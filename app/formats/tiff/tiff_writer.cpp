// Not through libtiff, which puts each page's tags between the planes and compresses on one thread.
// ImageJ reads an uncompressed stack as one unbroken block, and would show such planes shifted.

#include "app/formats/tiff/tiff_writer.h"

#include "app/formats/common/deflate.h"
#include "app/formats/common/output_bytes.h"
#include "app/formats/tiff/tiff_directory.h"
#include "app/io/output_file.h"
#include "app/io/parallel.h"

#include <algorithm>
#include <limits>

namespace slicewise {
namespace {

class TiffWriter : public PlaneWriter {
public:
    TiffWriter(const OutputRequest& request, const TiffHeading& heading)
        : m_file(request.path, request.replaces),
          m_stack(request.stack),
          m_heading(heading),
          m_isBig(needsBigTiff(request, heading))
    {
        put(bytesOf(tiffHeader(m_isBig)));
    }

    void commit() override
    {
        flush();
        m_file.commit();
    }

protected:
    // Of a page that is one strip.
    TiffDirectory directoryOf(int page, const Shape& shape) const
    {
        return {m_isBig,
                shape,
                false,
                shape.height,
                {shape.bytes()},
                page == 0 ? m_heading.description : "",
                m_stack.isRagged ? Calibration() : m_stack.calibration,
                m_stack.showsInverted,
                m_stack.orientation,
                m_stack.noData,
                page == 0 && m_stack.record ? recordText(*m_stack.record) : "",
                page == 0 ? m_heading.imageJBlocks : std::vector<std::string>()};
    }

    void put(std::span<const std::byte> bytes)
    {
        constexpr std::size_t mostPendingBytes = 256 << 10;
        m_position += bytes.size();
        if (m_pending.size() + bytes.size() > mostPendingBytes)
            flush();
        if (bytes.size() > mostPendingBytes)
            m_file.write(bytes);
        else
            m_pending.insert(m_pending.end(), bytes.begin(), bytes.end());
    }

    // A directory must start at an even offset.
    void padToEven() { put(bytesOf(std::string(m_position % 2, '\0'))); }
    std::uint64_t position() const { return m_position; }
    const StackInfo& stack() const { return m_stack; }

private:
    void flush()
    {
        m_file.write(m_pending);
        m_pending.clear();
    }

    OutputFile m_file;
    StackInfo m_stack;
    TiffHeading m_heading;
    bool m_isBig;
    std::uint64_t m_position = 0;
    std::vector<std::byte> m_pending;
};

// As ImageJ writes them: the first page's tags, all the pixels, then the other pages' tags.
class BackToBackWriter final : public TiffWriter {
public:
    BackToBackWriter(const OutputRequest& request, const TiffHeading& heading)
        : TiffWriter(request, heading)
    {
        const TiffDirectory first = directoryOf(0, stack().shape);
        m_pixelsAt = position() + first.encode(0, 0, 0).size();
        const std::uint64_t second = roundUp<std::uint64_t>(m_pixelsAt + request.pixelBytes, 2);
        put(bytesOf(first.encode(position(), m_pixelsAt, stack().planes > 1 ? second : 0)));
    }

    void write(const Batch& planes) override { put(bytesOf(planes)); }

    void commit() override
    {
        const TiffDirectory other = directoryOf(1, stack().shape);
        const std::size_t length = other.encode(0, 0, 0).size();
        padToEven();
        for (int page = 1; page < stack().planes; ++page) {
            put(bytesOf(other.encode(position(), m_pixelsAt + page * stack().shape.bytes(),
                                     page + 1 < stack().planes ? position() + length : 0)));
        }
        TiffWriter::commit();
    }

private:
    std::uint64_t m_pixelsAt = 0;
};

// Each page's tags come before its own pixels.
class PageWriter final : public TiffWriter {
public:
    PageWriter(const OutputRequest& request, const TiffHeading& heading)
        : TiffWriter(request, heading), m_deflates(request.deflates)
    {
    }

    void write(const Batch& planes) override
    {
        constexpr std::size_t stripBytes = 256 << 10;
        const Shape& shape = planes.shape();
        const auto rows = static_cast<int>(
            std::clamp<std::size_t>(stripBytes / shape.rowBytes(), 1, shape.height));
        const int perPlane = divideUp(shape.height, rows);
        std::vector<std::string> strips(m_deflates ? planes.count * perPlane : 0);
        inParallel(static_cast<int>(strips.size()), [&](int i) {
            const int top = i % perPlane * rows;
            strips[i] = deflated({planes[i / perPlane].row(top),
                                  std::min(rows, shape.height - top) * shape.rowBytes()},
                                 DeflateWrapping::Zlib);
        });
        for (int i = 0; i < planes.count; ++i) {
            TiffDirectory directory = directoryOf(m_page, shape);
            std::vector pieces{bytesOf(planes.part(i, 1))};
            if (m_deflates) {
                directory.isDeflated = true;
                directory.rowsPerStrip = rows;
                pieces.clear();
                for (const std::string& strip : std::span(strips).subspan(i * perPlane, perPlane))
                    pieces.push_back(bytesOf(strip));
            }
            putPage(directory, pieces);
        }
    }

private:
    void putPage(TiffDirectory& directory, const std::vector<std::span<const std::byte>>& strips)
    {
        std::uint64_t total = 0;
        directory.stripBytes.clear();
        for (const auto strip : strips)
            total += directory.stripBytes.emplace_back(strip.size());
        const std::uint64_t pixelsAt = position() + directory.encode(0, 0, 0).size();
        const bool isLast = ++m_page == stack().planes;
        put(bytesOf(directory.encode(position(), pixelsAt,
                                     isLast ? 0 : roundUp<std::uint64_t>(pixelsAt + total, 2))));
        for (const auto strip : strips)
            put(strip);
        padToEven();
    }

    bool m_deflates;
    int m_page = 0;
};

} // namespace

bool needsBigTiff(const OutputRequest& request, const TiffHeading& heading)
{
    std::size_t headingBytes = heading.description.size();
    for (const std::string& block : heading.imageJBlocks)
        headingBytes += block.size() + sizeof(std::uint32_t);
    if (request.stack.record)
        headingBytes += recordText(*request.stack.record).size();
    constexpr double tagsPerPage = 512;
    constexpr double worstGrowth = 1.002; // Noise grows a little when it is deflated.
    return worstGrowth * static_cast<double>(request.pixelBytes + headingBytes)
               + tagsPerPage * (request.stack.planes + 2.0)
           > std::numeric_limits<std::uint32_t>::max();
}

std::unique_ptr<PlaneWriter> openTiffPageWriter(const OutputRequest& request,
                                                const TiffHeading& heading)
{
    if (request.deflates || request.stack.isRagged)
        return std::make_unique<PageWriter>(request, heading);
    return std::make_unique<BackToBackWriter>(request, heading);
}

} // namespace slicewise
