#include "app/formats/tiff/tiff_block.h"

#include "app/formats/arrays/array_source.h"
#include "app/formats/tiff/tiff_chain.h"
#include "app/formats/tiff/tiff_page.h"

#include <fmt/core.h>

namespace slicewise {

// Past 4 GB, ImageJ gives only the first of such planes a page. And where all have one, looking at
// the second is enough.
NewSource openBackToBack(const FilePointer& file, int planes)
{
    const PageRules rules{false, PageRules::Samples::Together};
    TiffHandle tiff(file);
    const TiffPage first(tiff, rules);
    const auto offset = first.plainOffset();
    if (!offset)
        return nullptr;
    const Shape& shape = first.shape();
    const ArrayLayout layout{{{std::uint64_t(planes), std::uint64_t(shape.height),
                               std::uint64_t(shape.width), std::uint64_t(shape.samples)},
                              "zyxs"},
                             first.plainType()};
    // Programs that keep a stack's description with a part of it have their tags where the other
    // planes would be, or nothing.
    const double end = double(*offset) + double(shape.bytes()) * planes;
    const auto areTagsInTheWay = [&] {
        return hasTagsWithin(tiff, TIFFCurrentDirOffset(tiff.get()), *offset + shape.bytes(),
                             std::uint64_t(std::min(end, double(file->size()))));
    };
    if (areTagsInTheWay() || *offset + shape.bytes() == file->size())
        return nullptr;
    const std::size_t pages = countPages(tiff, TIFFCurrentDirOffset(tiff.get()));
    if (!TIFFLastDirectory(tiff.get()) && TIFFReadDirectory(tiff.get())) {
        const TiffPage second(tiff, rules);
        if (!(second.shape() == shape) || second.plainOffset() != *offset + shape.bytes()
            || (planes > 2 && TIFFLastDirectory(tiff.get())) || areTagsInTheWay())
            return nullptr;
    }
    NewSource source = openFileArray("tiff", file, *offset, layout);
    if (pages > std::size_t(planes)) {
        source->info().warnings.push_back(fmt::format(
            "\"{}\" has more pages than the {} that its description counts: {} left out.",
            file->path(), planes, pages - planes));
    }
    return source;
}

} // namespace slicewise
