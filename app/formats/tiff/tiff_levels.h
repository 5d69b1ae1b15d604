#pragma once

#include "app/formats/tiff/tiff_pages.h"

namespace slicewise {

// The resolution levels of a series of pages.
class PageLevels {
public:
    // They lie in the first page's SubIFDs, or else among the others of the file's pages.
    PageLevels(const FilePointer& file, const PageEntry& first, std::size_t count,
               const std::vector<PageEntry>& others, const PageRules& rules);

    // The finest first, each of so many slices.
    std::vector<LevelSize> sizes(int depth) const;
    // Puts the level's pages in the place of the series' own.
    void replace(std::vector<PageEntry>& pages, std::size_t level) const;

private:
    std::vector<std::vector<PageEntry>> m_levels; // One in SubIFDs has only its first page.
};

// Whether small is the picture of large, but smaller by at least this factor.
bool isShrunk(const Shape& small, const Shape& large, int factor);

} // namespace slicewise
