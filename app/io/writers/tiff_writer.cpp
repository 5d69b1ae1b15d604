#include "app/io/output_file.h"
#include "app/io/plane_writer.h"
#include "app/io/stored_type.h"
#include "app/io/tiff_handle.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace slicewise {
namespace {

constexpr std::size_t stripBytes = 1 << 20;

bool needsBigTiff(const OutputRequest& request)
{
    constexpr double tagsPerPage = 512;
    return (1.001 * static_cast<double>(request.shape.bytes()) + tagsPerPage) * request.planes
           > std::numeric_limits<std::uint32_t>::max();
}

class TiffWriter final : public PlaneWriter {
public:
    explicit TiffWriter(const OutputRequest& request)
        : m_file(request.path, request.replaces),
          m_tiff(m_file.duplicate(), needsBigTiff(request) ? "w8" : "w")
    {
        require(m_tiff.get());
    }

    void commit() override
    {
        require(TIFFFlush(m_tiff.get()));
        m_file.commit();
    }

private:
    void consume(const Plane& plane) override
    {
        const Shape& shape = plane.shape;
        const std::size_t rowBytes = shape.rowBytes();
        const auto rowsPerStrip =
            static_cast<int>(std::clamp<std::size_t>(stripBytes / rowBytes, 1, shape.height));
        errno = 0;
        describePage(shape, rowsPerStrip);
        m_strip.resize(rowsPerStrip * rowBytes);
        for (int top = 0; top < shape.height; top += rowsPerStrip) {
            const int rows = std::min(rowsPerStrip, shape.height - top);
            for (int y = 0; y < rows; ++y)
                std::memcpy(&m_strip[y * rowBytes], plane.row(top + y), rowBytes);
            require(TIFFWriteEncodedStrip(m_tiff.get(), top / rowsPerStrip, m_strip.data(),
                                          static_cast<tmsize_t>(rows * rowBytes))
                    >= 0);
        }
        require(TIFFWriteDirectory(m_tiff.get()));
    }

    void describePage(const Shape& shape, int rowsPerStrip)
    {
        constexpr std::array formats{SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP};
        const StoredType type = storedTypeOf(shape.type);
        const int colours = shape.samples < 3 ? 1 : 3;
        const std::pair<ttag_t, int> tags[] = {
            {TIFFTAG_IMAGEWIDTH, shape.width},
            {TIFFTAG_IMAGELENGTH, shape.height},
            {TIFFTAG_SAMPLESPERPIXEL, shape.samples},
            {TIFFTAG_BITSPERSAMPLE, type.bits},
            {TIFFTAG_SAMPLEFORMAT, formats[static_cast<int>(type.kind)]},
            {TIFFTAG_PHOTOMETRIC, colours == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
            {TIFFTAG_ROWSPERSTRIP, rowsPerStrip},
        };
        for (const auto& [tag, value] : tags)
            require(TIFFSetField(m_tiff.get(), tag, value));
        if (const int count = shape.samples - colours; count > 0) {
            const std::vector<std::uint16_t> kinds(count, count == 1 ? EXTRASAMPLE_UNASSALPHA
                                                                     : EXTRASAMPLE_UNSPECIFIED);
            require(TIFFSetField(m_tiff.get(), TIFFTAG_EXTRASAMPLES, count, kinds.data()));
        }
    }

    // libtiff says only that a write failed; the system says why.
    void require(bool succeeded)
    {
        if (!succeeded)
            m_file.fail(errno != 0 ? lastSystemError() : m_tiff.takeError());
    }

    OutputFile m_file;
    TiffHandle m_tiff;
    std::vector<std::byte> m_strip;
};

} // namespace

std::unique_ptr<PlaneWriter> openTiffWriter(const OutputRequest& request)
{
    return std::make_unique<TiffWriter>(request);
}

} // namespace slicewise
