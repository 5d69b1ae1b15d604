#pragma once

#include "app/formats/format.h"
#include "app/formats/tiff/tiff_pages.h"

namespace slicewise {

// Sorts the pages into series of one kind, and opens the largest or the one that is named. Masks
// and reduced pages are left out. A slide's pages of other sizes are series of their own.
NewSource openPageSeries(const Opening& opening, const PageList& list, const PageRules& rules,
                         bool isSlide, bool isTiled);

} // namespace slicewise
