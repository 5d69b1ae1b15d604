#include "app/formats/tiff/tiff_series.h"

#include "app/formats/common/choices.h"
#include "app/formats/tiff/tiff_levels.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

namespace slicewise {
namespace {

using Pages = std::vector<PageEntry>;

// One small page before or after a stack whose pages are alike.
bool hasThumbnail(const Pages& pages)
{
    constexpr int leastShrinking = 4;
    const auto isThumbnailOf = [&](const PageEntry& page, std::span<const PageEntry> others) {
        return isShrunk(page.shape, others[0].shape, leastShrinking)
               && std::ranges::count(others, others[0].shape, &PageEntry::shape)
                      == std::ssize(others);
    };
    const std::span all(pages);
    return all.size() > 1
           && (isThumbnailOf(all.front(), all.subspan(1))
               || (all.size() > 2 && isThumbnailOf(all.back(), all.first(all.size() - 1))));
}

std::vector<Pages> sortIntoSeries(const Pages& pages, bool bySize)
{
    std::vector<Pages> series;
    std::map<std::array<int, 5>, std::size_t> numbers;
    for (const PageEntry& page : pages) {
        const Shape& shape = page.shape;
        const std::array kind{static_cast<int>(shape.type), shape.samples, page.bands,
                              bySize ? shape.width : 0, bySize ? shape.height : 0};
        const auto [entry, isNew] = numbers.try_emplace(kind, series.size());
        (isNew ? series.emplace_back() : series[entry->second]).push_back(page);
    }
    return series;
}

// A colour preview may take more bytes than its data, but has no more pixels and no more bits.
std::pair<double, std::size_t> importanceOf(const Pages& pages)
{
    double pixels = 0;
    for (const PageEntry& page : pages)
        pixels += double(page.shape.width) * page.shape.height;
    return {pixels, sizeOf(pages[0].shape.type)};
}

} // namespace

NewSource openPageSeries(const Opening& opening, const PageList& list, const PageRules& rules,
                         bool isSlide, bool isTiled)
{
    const InputFile& file = *opening.file;
    Pages pages = list.pages;
    const auto isReduced = [](const PageEntry& page) { return page.kind & FILETYPE_REDUCEDIMAGE; };
    std::erase_if(pages, [](const PageEntry& page) { return page.kind & FILETYPE_MASK; });
    const bool areAllReduced = std::ranges::all_of(pages, isReduced);
    if (!areAllReduced)
        std::erase_if(pages, isReduced);
    if (pages.empty())
        file.fail(list.lost > 0 ? "the file is cut off" : "it holds only masks");
    if (!pages[0].isReadable)
        throw InputError(list.firstProblem);
    const std::size_t unreadable = std::erase_if(pages, std::not_fn(&PageEntry::isReadable));

    const bool hasLevels = isTiled && std::ranges::any_of(pages, [&](const PageEntry& page) {
                               return isShrunk(page.shape, pages[0].shape, 2);
                           });
    std::vector<Pages> series =
        sortIntoSeries(pages, isSlide || hasLevels || areAllReduced || hasThumbnail(pages));
    std::vector<Choice> choices;
    choices.reserve(series.size());
    for (const Pages& own : series) {
        choices.push_back({std::to_string(choices.size()),
                           fmt::format("{}, {}", describe(own[0].shape),
                                       planeCountText(own.size() * own[0].bands))});
    }
    const std::size_t largest = std::ranges::max_element(series, {}, importanceOf) - series.begin();
    const std::string& wanted = opening.options.variable;
    const std::size_t chosen =
        series.size() > 1 ? choose(choices, wanted, largest, file.path()) : 0;

    Pages& own = series[chosen];
    const bool isEven = std::ranges::count(own, own[0].shape, &PageEntry::shape) == std::ssize(own);
    const PageLevels levels(opening.file, own[0], own.size(), list.pages, rules);
    const std::vector<LevelSize> sizes = isEven ? levels.sizes(1) : std::vector<LevelSize>();
    levels.replace(own, chooseLevel(sizes.size(), opening.options, file.path()));
    NewSource source = openPages(opening.file, std::move(own), rules);
    StackInfo& info = source->info();
    if (sizes.size() > 1)
        info.levels = sizes;
    if (series.size() > 1)
        offerSeries(info, choices, chosen, wanted, file.path());
    if (unreadable > 0 && !isSlide) {
        info.noteMissing(fmt::format("{} of the pages of \"{}\" cannot be read. {}", unreadable,
                                     file.path(), list.firstProblem));
    }
    return source;
}

} // namespace slicewise
