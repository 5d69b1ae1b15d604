#include "app/formats/tiff/tiff_levels.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace slicewise {

PageLevels::PageLevels(const FilePointer& file, const PageEntry& first, std::size_t count,
                       const std::vector<PageEntry>& others, const PageRules& rules)
    : m_levels{{first}}
{
    const std::vector<PageEntry> subPages = listSubPages(file, first.offset, rules);
    std::map<int, std::vector<PageEntry>, std::greater<>> byWidth;
    for (const PageEntry& page : subPages.empty() ? others : subPages) {
        // A thumbnail is not tiled, and a level of a picture that is not tiled is a thumbnail.
        const bool mayBeLevel = page.subPage || (first.readsBoxes && page.readsBoxes);
        if (mayBeLevel && page.isReadable && !(page.kind & FILETYPE_MASK)
            && page.bands == first.bands && page.shape.type == first.shape.type
            && page.shape.samples == first.shape.samples && isShrunk(page.shape, first.shape, 1))
            byWidth[page.shape.width].push_back(page);
    }
    for (auto& [width, pages] : byWidth) {
        if (pages[0].subPage || pages.size() == count)
            m_levels.push_back(std::move(pages));
    }
}

std::vector<LevelSize> PageLevels::sizes(int depth) const
{
    std::vector<LevelSize> all;
    all.reserve(m_levels.size());
    for (const auto& pages : m_levels)
        all.push_back({pages[0].shape.width, pages[0].shape.height, depth});
    return all;
}

void PageLevels::replace(std::vector<PageEntry>& pages, std::size_t level) const
{
    if (level == 0)
        return;
    const PageEntry& first = m_levels[level][0];
    if (!first.subPage) {
        pages = m_levels[level];
        return;
    }
    for (PageEntry& page : pages) {
        const toff_t offset = page.offset;
        if (page.shape == m_levels[0][0].shape)
            (page = first).offset = offset;
    }
}

bool isShrunk(const Shape& small, const Shape& large, int factor)
{
    const double scale = double(large.width) / small.width;
    return std::int64_t(small.width - 1) * factor < large.width && small.width < large.width
           && std::abs(large.height / scale - small.height) <= 1.5;
}

} // namespace slicewise
