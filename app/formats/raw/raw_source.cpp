#include "app/formats/arrays/array_source.h"
#include "app/formats/format.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

Match recogniseRaw(const Opening& opening)
{
    return matchIf(opening.options.raw.has_value());
}

NewSource openRaw(const Opening& opening)
{
    const RawLayout& raw = opening.options.raw.value();
    const Extents lengths{std::uint64_t(raw.planes), std::uint64_t(raw.height),
                          std::uint64_t(raw.width)};
    NewSource source = openFileArray("raw", opening.file, raw.offset,
                                     {{lengths, "zyx"}, storedTypeOf(raw.type, raw.isBigEndian)});
    const std::uint64_t unused = opening.file->size() - raw.offset - stackBytes(*source);
    if (unused > 0 && source->info().planes == raw.planes) {
        source->info().warnings.push_back(fmt::format("\"{}\" has {} more bytes than those planes.",
                                                      opening.file->path(), unused));
    }
    return source;
}

} // namespace

Format rawFormat()
{
    return {.name = "raw",
            .endings = {".raw"},
            .turn = Turn::First,
            .recognise = recogniseRaw,
            .read = openRaw};
}

} // namespace slicewise
