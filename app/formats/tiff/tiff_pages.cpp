#include "app/formats/tiff/tiff_pages.h"

#include "app/formats/tiff/tiff_chain.h"
#include "app/io/parallel.h"
#include "gpu/core/error.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

namespace slicewise {
namespace {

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
        TiffHandle tiff(m_file, entry.offset);
        TiffPage page(tiff, m_rules);
        if (!(page.shape() == destination.shape) || page.bands() != m_bands)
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
        entry = {offset, page.shape(), page.bands(), entry.kind};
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

NewSource openPages(FilePointer file, std::vector<PageEntry> pages, const PageRules& rules)
{
    return std::make_shared<TiffPages>(std::move(file), std::move(pages), rules);
}

} // namespace slicewise
