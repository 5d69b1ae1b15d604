// Makes the file dialogs' filters of the list of formats.

#include "app/formats/format.h"
#include "app/io/letters.h"

#include <fmt/format.h>

#include <algorithm>

namespace slicewise {

namespace {

std::string patternsOf(const std::vector<std::string>& endings)
{
    return fmt::format("*{}", fmt::join(endings, " *"));
}

struct WrittenEnding {
    const Format* format = nullptr;
    const Writer* writer = nullptr;
    std::size_t length = 0;
};

// Nothing unless a writer has the name's ending.
std::optional<WrittenEnding> writtenEndingOf(const std::string& name)
{
    for (const Format& format : allFormats()) {
        for (const Writer& writer : format.writers) {
            for (const std::string& ending : writer.endings) {
                if (lowered(name).ends_with(ending))
                    return {{&format, &writer, ending.size()}};
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::string inputPatterns()
{
    std::vector<std::string> endings;
    for (const Format& format : allFormats())
        std::ranges::copy(format.allEndings(), std::back_inserter(endings));
    return patternsOf(endings);
}

std::vector<OutputFilter> outputFilters()
{
    std::vector<OutputFilter> filters;
    for (const Format& format : allFormats()) {
        for (const Writer& writer : format.writers) {
            if (writer.title.empty())
                continue;
            const std::string text =
                fmt::format("{} ({})", writer.title, patternsOf(writer.endings));
            const std::string ending = writer.writesFolder() ? "/" : writer.endings[0];
            filters.push_back({text, ending});
            if (writer.canDeflate)
                filters.push_back({"Compressed " + text, ending, true});
        }
    }
    std::stable_partition(filters.begin(), filters.end(),
                          [](const OutputFilter& filter) { return filter.ending != "/"; });
    return filters;
}

NamedOutput nameOutput(std::string typed, const OutputFilter& filter)
{
    if (const auto own = writtenEndingOf(typed);
        own && filter.ending == "/"
        && std::ranges::none_of(own->format->writers, &Writer::writesFolder))
        typed.resize(typed.size() - own->length);
    if (!writtenEndingOf(typed))
        typed += filter.ending;
    const auto ending = writtenEndingOf(typed);
    return {typed, filter.deflates && ending && ending->writer->canDeflate};
}

} // namespace slicewise
