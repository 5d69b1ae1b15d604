#include "app/io/readers/tiff_pages.h"

#include "app/io/machine.h"
#include "app/io/readers/tiff_page.h"
#include "gpu/core/error.h"

#include <algorithm>
#include <mutex>

namespace slicewise {
namespace {

class TiffPages final : public PlaneSource {
public:
    TiffPages(FilePointer file, std::vector<PageEntry> pages, bool appliesColourTags)
        : m_file(std::move(file)),
          m_pages(std::move(pages)),
          m_bands(m_pages.at(0).bands),
          m_appliesColourTags(appliesColourTags)
    {
        if (double(m_pages.size()) * m_bands > std::numeric_limits<int>::max())
            m_file->fail("it claims more than 2,147,483,647 planes");
        const auto count = static_cast<int>(m_pages.size());
        info() = {"tiff", m_pages[0].shape, count * m_bands, {m_bands, count, 1}};
        info().isRagged = std::ranges::any_of(
            m_pages, [this](const PageEntry& page) { return !(page.shape == info().shape); });
    }

    Shape shape(int index) const override { return m_pages[index / m_bands].shape; }

    void read(int index, const Plane& destination) const override
    {
        int parts = 1;
        withPage(index, destination, [&](TiffPage& page) {
            parts = page.parts();
            if (parts == 1)
                page.read(destination, index % m_bands, 0, 1);
        });
        if (parts == 1)
            return;
        inParallel(parts, [&](int part) {
            withPage(index, destination,
                     [&](TiffPage& page) { page.read(destination, index % m_bands, part, parts); });
        });
    }

private:
    template <class Use>
    void withPage(int index, const Plane& destination, Use use) const
    {
        const PageEntry& entry = m_pages[index / m_bands];
        auto tiff = takeHandle();
        tiff->goTo(entry.offset);
        TiffPage page(*tiff, m_appliesColourTags);
        if (!(page.shape() == destination.shape) || page.bands() != m_bands)
            m_file->fail("a page differs from the others, or has changed since it was opened");
        use(page);
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(tiff));
    }

    std::unique_ptr<TiffHandle> takeHandle() const
    {
        if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
            auto tiff = std::move(m_idle.back());
            m_idle.pop_back();
            return tiff;
        }
        return std::make_unique<TiffHandle>(m_file);
    }

    FilePointer m_file;
    std::vector<PageEntry> m_pages;
    int m_bands;
    bool m_appliesColourTags;
    mutable std::mutex m_mutex;
    mutable std::vector<std::unique_ptr<TiffHandle>> m_idle;
};

} // namespace

PageList listPages(TiffHandle& tiff, bool appliesColourTags)
{
    PageList list;
    for (bool more = true; more;) {
        PageEntry& entry = list.pages.emplace_back();
        entry.offset = TIFFCurrentDirOffset(tiff.get());
        entry.kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
        try {
            const TiffPage page(tiff, appliesColourTags);
            if (list.pages.size() == 1 || !(page.shape() == list.pages[0].shape))
                page.requireRoom();
            entry.shape = page.shape();
            entry.bands = page.bands();
        } catch (const InputError& error) {
            entry.isReadable = false;
            if (list.firstProblem.empty())
                list.firstProblem = error.what();
        }
        more = !TIFFLastDirectory(tiff.get());
        if (more && !TIFFReadDirectory(tiff.get())) {
            list.lost = 1;
            break;
        }
    }
    // Pixels are written in the order of their pages, so only the last ones can be missing.
    for (; !list.pages.empty() && list.pages.back().isReadable; ++list.lost) {
        tiff.goTo(list.pages.back().offset);
        if (TiffPage(tiff, appliesColourTags).isWithinFile())
            break;
        list.pages.pop_back();
    }
    return list;
}

NewSource openPages(FilePointer file, std::vector<PageEntry> pages, bool appliesColourTags)
{
    return std::make_shared<TiffPages>(std::move(file), std::move(pages), appliesColourTags);
}

} // namespace slicewise
