#include "app/io/formats.h"
#include "app/io/tiff_page.h"
#include "gpu/core/number_text.h"

#include <fmt/core.h>

#include <mutex>

namespace slicewise {
namespace {

// The number after "key=" at the start of a line of an ImageJ description.
int imageJCount(std::string_view description, std::string_view key)
{
    for (const std::string_view line : splitText(description, "\r\n")) {
        if (const auto parts = splitText(line, "="); parts.size() == 2 && parts[0] == key)
            return std::max(1, parseNumber<int>(parts[1]).value_or(1));
    }
    return 1;
}

bool isWithinFile(TIFF* tiff, std::uint64_t fileSize)
{
    const std::uint32_t count =
        TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, i);
        if (offset > fileSize || TIFFGetStrileByteCount(tiff, i) > fileSize - offset)
            return false;
    }
    return true;
}

class TiffSource final : public PlaneSource {
public:
    explicit TiffSource(std::shared_ptr<const InputFile> file) : m_file(std::move(file))
    {
        auto tiff = openHandle();
        const std::string description = tiff->field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
        const bool isImageJ = description.starts_with("ImageJ=");
        m_appliesColourTags = !isImageJ && description.find("<OME") == std::string::npos;
        findPages(*tiff);
        if (isImageJ)
            readImageJAxes(description);
        m_idle.push_back(std::move(tiff));
    }

    const StackInfo& info() const override { return m_info; }

    void read(int index, const Plane& destination) const override
    {
        auto tiff = takeHandle();
        // By offset, because TIFFSetDirectory walks from the first page on every call.
        if (!TIFFSetSubDirectory(tiff->get(), m_offsets[index]))
            m_file->fail(fmt::format("a page is damaged ({})", tiff->takeError()));
        TiffPage page(*m_file, *tiff, m_appliesColourTags);
        if (!(page.shape() == destination.shape))
            m_file->fail("it has changed since it was opened");
        page.read(destination);
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(tiff));
    }

private:
    std::unique_ptr<TiffHandle> openHandle() const
    {
        // Not mapped ("m"), since a file that shrinks would then kill the program.
        auto tiff = std::make_unique<TiffHandle>(m_file->openAgain(), "rm");
        if (!tiff->get())
            m_file->fail(fmt::format("the TIFF is damaged or cut off ({})", tiff->takeError()));
        return tiff;
    }

    std::unique_ptr<TiffHandle> takeHandle() const
    {
        const std::scoped_lock lock(m_mutex);
        if (m_idle.empty())
            return openHandle();
        auto tiff = std::move(m_idle.back());
        m_idle.pop_back();
        return tiff;
    }

    void findPages(TiffHandle& tiff)
    {
        struct Pages {
            Shape shape;
            std::vector<toff_t> offsets;
            int others = 0;
        };
        Pages full;
        Pages reduced;
        bool isCutOff = false;
        for (bool more = true; more && !isCutOff;) {
            const auto kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
            isCutOff = !isWithinFile(tiff.get(), m_file->size());
            if (!isCutOff && !(kind & FILETYPE_MASK)) {
                Pages& pages = kind & FILETYPE_REDUCEDIMAGE ? reduced : full;
                const Shape shape = TiffPage(*m_file, tiff, m_appliesColourTags).shape();
                if (pages.offsets.empty())
                    pages.shape = shape;
                if (shape == pages.shape)
                    pages.offsets.push_back(TIFFCurrentDirOffset(tiff.get()));
                else
                    ++pages.others;
            }
            more = !TIFFLastDirectory(tiff.get());
            isCutOff = isCutOff || (more && !TIFFReadDirectory(tiff.get()));
        }

        Pages& pages = full.offsets.empty() ? reduced : full;
        if (pages.offsets.empty())
            m_file->fail(isCutOff ? "the file is cut off" : "it holds only masks");
        m_offsets = std::move(pages.offsets);
        m_info = {"tiff", pages.shape, static_cast<int>(m_offsets.size())};
        if (isCutOff)
            warn(fmt::format("is cut off or damaged after {} whole planes", m_info.planes));
        if (pages.others > 0) {
            warn(fmt::format("has pages that differ in size or type: the {} like the first are "
                             "used, and {} left out",
                             m_info.planes, pages.others));
        }
    }

    void readImageJAxes(std::string_view description)
    {
        const Axes axes{imageJCount(description, "channels"), imageJCount(description, "slices"),
                        imageJCount(description, "frames")};
        if (double(axes.c) * axes.z * axes.t == m_info.planes)
            m_info.axes = axes;
        if (const int images = imageJCount(description, "images"); images > m_info.planes)
            warn(fmt::format("promises {} planes, of which {} can be read", images, m_info.planes));
    }

    void warn(const std::string& what)
    {
        m_info.warnings.push_back(fmt::format("\"{}\" {}.", m_file->path(), what));
    }

    std::shared_ptr<const InputFile> m_file;
    bool m_appliesColourTags = true;
    std::vector<toff_t> m_offsets;
    StackInfo m_info;
    mutable std::mutex m_mutex;
    mutable std::vector<std::unique_ptr<TiffHandle>> m_idle;
};

} // namespace

SourcePointer openTiff(const std::shared_ptr<const InputFile>& file, std::string_view start)
{
    using namespace std::string_view_literals;
    for (const auto magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (start.starts_with(magic))
            return std::make_shared<TiffSource>(file);
    }
    return nullptr;
}

} // namespace slicewise
