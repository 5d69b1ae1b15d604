#pragma once

#include "app/formats/tiff/tiff_page.h"
#include "app/io/plane_source.h"

namespace slicewise {

struct PageEntry {
    toff_t offset = 0;
    Shape shape;
    int bands = 1;
    std::uint32_t kind = 0; // TIFF's SubfileType.
    bool isReadable = true;
    bool readsBoxes = false;
    std::optional<int> subPage = {}; // It is that one of the SubIFDs of the page at the offset.
};

// The whole pages of a file's main chain.
struct PageList {
    std::vector<PageEntry> pages;
    int lost = 0;             // At least so many more were cut off.
    std::string firstProblem; // Why a page is not readable.
};

PageList listPages(const FilePointer& file, const PageRules& rules);

// The readable pages in a page's SubIFDs.
std::vector<PageEntry> listSubPages(const FilePointer& file, toff_t page, const PageRules& rules);

// A plane for each of these pages, or for each of their bands. There must be at least one.
NewSource openPages(FilePointer file, std::vector<PageEntry> pages, const PageRules& rules);

} // namespace slicewise
