#include "app/formats/tiff/tiff_pages.h"

#include "app/formats/tiff/tiff_chain.h"
#include "app/io/parallel.h"
#include "gpu/core/error.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

namespace slicewise {
namespace {

std::vector<toff_t> subPagesOf(const FilePointer& file, toff_t page)
{
    constexpr std::uint16_t mostLevels = 64;
    const TiffHandle tiff(file, page);
    std::uint16_t count = 0;
    const toff_t* offsets = nullptr;
    if (!TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets))
        return {};
    return {offsets, offsets + std::min(count, mostLevels)};
}

class TiffPages final : public PlaneSource {
public:
    TiffPages(FilePointer file, std::vector<PageEntry> pages, const PageRules& rules)
        : m_file(std::move(file)),
          m_pages(std::move(pages)),
          m_bands(m_pages.at(0).bands),
          m_rules(rules)
    {
        if (double(m_pages.size()) * m_bands > std::numeric_limits<int>::max())
            m_file->fail("it claims more than 2,147,483,647 planes");
        const auto count = static_cast<int>(m_pages.size());
        info() = {"tiff", m_pages[0].shape, count * m_bands, {m_bands, count, 1}};
        info().isRagged = std::ranges::any_of(
            m_pages, [this](const PageEntry& page) { return !(page.shape == info().shape); });
        info().isTiled = !info().isRagged && m_pages[0].readsBoxes;
    }

    Shape shape(int index) const override { return m_pages[index / m_bands].shape; }

    void read(int index, const Plane& destination) const override
    {
        readParts(index, wholeBoxOf(destination.shape), destination);
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        m_pages[index / m_bands].readsBoxes ? readParts(index, box, destination)
                                            : PlaneSource::readBox(index, box, destination);
    }

private:
    void readParts(int index, const PixelBox& box, const Plane& destination) const
    {
        int parts = 1;
        withPage(index, [&](TiffPage& page) {
            parts = page.partsOf(box);
            if (parts == 1)
                page.read(box, destination, index % m_bands, 0, 1);
        });
        if (parts == 1)
            return;
        inParallel(parts, [&](int part) {
            withPage(index, [&](TiffPage& page) {
                page.read(box, destination, index % m_bands, part, parts);
            });
        });
    }

    toff_t offsetOf(const PageEntry& entry) const
    {
        if (!entry.subPage)
            return entry.offset;
        const std::vector<toff_t> offsets = subPagesOf(m_file, entry.offset);
        if (*entry.subPage >= std::ssize(offsets))
            m_file->fail("a page lacks the level that the first has");
        return offsets[*entry.subPage];
    }

    template <class Use>
    void withPage(int index, Use use) const
    {
        const PageEntry& entry = m_pages[index / m_bands];
        TiffHandle tiff(m_file, offsetOf(entry));
        TiffPage page(tiff, m_rules);
        if (!(page.shape() == entry.shape) || page.bands() != m_bands
            || (entry.readsBoxes && !page.readsBoxes()))
            m_file->fail("a page differs from the others, or has changed since it was opened");
        use(page);
    }

    FilePointer m_file;
    std::vector<PageEntry> m_pages;
    int m_bands;
    PageRules m_rules;
};

PageEntry inspect(const FilePointer& file, toff_t offset, const PageRules& rules,
                  std::string& firstProblem)
{
    PageEntry entry{.offset = offset, .shape = {}, .isReadable = false};
    try {
        TiffHandle tiff(file, offset);
        entry.kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
        const TiffPage page(tiff, rules);
        page.requireRoom();
        entry = {offset, page.shape(), page.bands(), entry.kind, true, page.readsBoxes()};
    } catch (const InputError& error) {
        if (firstProblem.empty())
            firstProblem = error.what();
    }
    return entry;
}

bool isWhole(const FilePointer& file, const PageEntry& page, const PageRules& rules)
{
    try {
        TiffHandle tiff(file, page.offset);
        return !page.isReadable || TiffPage(tiff, rules).isWithinFile();
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

PageList listPages(const FilePointer& file, const PageRules& rules)
{
    TiffHandle tiff(file);
    PageList list;
    std::string likeness;
    std::unordered_set<toff_t> seen; // A damaged chain may go round.
    for (toff_t offset = TIFFCurrentDirOffset(tiff.get());
         offset != 0 && seen.insert(offset).second;) {
        std::optional<ChainLink> link = readLink(tiff, offset);
        if (!link) {
            list.lost = 1;
            break;
        }
        if (!list.pages.empty() && list.pages.back().isReadable && link->likeness == likeness)
            list.pages.emplace_back(list.pages.back()).offset = offset;
        else
            list.pages.push_back(inspect(file, offset, rules, list.firstProblem));
        likeness = std::move(link->likeness);
        offset = link->next;
    }
    // Pixels are written in the order of their pages, so only the last ones can be missing.
    for (; !list.pages.empty() && !isWhole(file, list.pages.back(), rules); ++list.lost)
        list.pages.pop_back();
    return list;
}

std::vector<PageEntry> listSubPages(const FilePointer& file, toff_t page, const PageRules& rules)
{
    std::vector<PageEntry> pages;
    std::string ignored;
    for (int number = 0; const toff_t offset : subPagesOf(file, page)) {
        PageEntry entry = offset == 0 ? PageEntry{.shape = {}, .isReadable = false}
                                      : inspect(file, offset, rules, ignored);
        entry.offset = page;
        entry.subPage = number++;
        if (entry.isReadable)
            pages.push_back(entry);
    }
    return pages;
}

NewSource openPages(FilePointer file, std::vector<PageEntry> pages, const PageRules& rules)
{
    return std::make_shared<TiffPages>(std::move(file), std::move(pages), rules);
}

} // namespace slicewise
