#include "app/formats/format.h"

#include <fmt/format.h>

#include <algorithm>

namespace slicewise {

constexpr std::size_t startBytes = 1024;

Opening::Opening(FilePointer opened, ReadOptions readOptions)
    : file(std::move(opened)), start(file->textUpTo(0, startBytes)), options(std::move(readOptions))
{
}

std::vector<std::string> Format::allEndings() const
{
    std::vector<std::string> all = endings;
    for (const std::string& ending : endings) {
        if (mayBeGzipped)
            all.push_back(ending + ".gz");
    }
    return all;
}

const Format* formatNamed(std::string_view name)
{
    const auto found = std::ranges::find(allFormats(), name, &Format::name);
    return found == allFormats().end() ? nullptr : &*found;
}

std::string alternativesText(std::vector<std::string> words)
{
    if (words.size() < 2)
        return words.empty() ? "" : words[0];
    const std::string last = std::move(words.back());
    words.pop_back();
    return fmt::format("{} or {}", fmt::join(words, ", "), last);
}

} // namespace slicewise
