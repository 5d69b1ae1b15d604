#include "app/stream/share.h"

#include "gpu/core/error.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

SliceSpan pieceOf(int length, const PartNumber& part)
{
    const auto start = [&](std::int64_t index) {
        return static_cast<int>(divideUp<std::int64_t>(index * length, part.count));
    };
    return {start(part.index), start(part.index + 1)};
}

double largestShareOf(int length, const PartNumber& part)
{
    return double(divideUp(length, part.count)) / length;
}

// Where both are as good, whole frames need no halo.
Share cutOf(const Axes& whole, Along allowed, const PartNumber& part)
{
    const bool cutsSlices = allowed == Along::Both
                                ? largestShareOf(whole.z, part) < largestShareOf(whole.t, part)
                                : allowed == Along::Z;
    return {whole, cutsSlices ? pieceOf(whole.z, part) : SliceSpan{0, whole.z},
            cutsSlices ? SliceSpan{0, whole.t} : pieceOf(whole.t, part)};
}

// Only then is the result that of folding the parts' results.
bool endsInItsOnlyReduction(const Recipe& recipe)
{
    const std::vector<Step> steps = withoutIdleSteps(recipe).steps;
    const auto first = std::ranges::find_if(
        steps, [](const Step& step) { return step.traits().reduction != Reduction::None; });
    return steps.end() - first == 1;
}

} // namespace

Position Share::positionOf(int ownPlane) const
{
    const Position at = axes().positionOf(ownPlane);
    return {at.c, slices.begin + at.z, frames.begin + at.t};
}

std::vector<int> Share::planes() const
{
    std::vector<int> all(static_cast<std::size_t>(axes().product()));
    for (int i = 0; i < std::ssize(all); ++i)
        all[i] = whole.planeAt(positionOf(i));
    return all;
}

Selection Share::selection() const
{
    const auto rangeOf = [](const SliceSpan& span, int length) {
        return span.length() == length ? IndexRange() : IndexRange{span.begin, span.end};
    };
    return {{}, rangeOf(frames, whole.t), {}, rangeOf(slices, whole.z)};
}

Share shareOf(const PartNumber& part, const StackInfo& input, const Recipe& recipe,
              const Axes& result)
{
    if (endsInItsOnlyReduction(recipe) && !recipe.readsAlongZ() && !input.isIrregular
        && !input.hasWeights && std::max(result.z, result.t) < part.count) {
        const auto largestOf = [&](const Axes& whole, Along along) {
            return cutOf(whole, along, {0, part.count}).axes().product() / whole.product();
        };
        const Along along = recipe.folding().along;
        if (largestOf(input.axes, along) < largestOf(result, Along::Both)) {
            Share share = cutOf(input.axes, along, part);
            share.cutsReduction = true;
            return share;
        }
    }
    return cutOf(result, Along::Both, part);
}

PartNumber parsePartNumber(const std::string& text)
{
    const std::string plain = plainText(text);
    const auto numbers = splitText(plain, "/");
    const auto count = typedWhole(numbers.back(), 1, PartNumber::most);
    const auto index = typedWhole(numbers.front(), 0, count.value_or(1) - 1);
    if (numbers.size() != 2 || !count || !index) {
        throw UsageError(
            fmt::format("--part needs K/N, such as 0/4, not \"{}\". K counts from 0 to "
                        "N-1, and N is at most 100,000.",
                        text));
    }
    return {static_cast<int>(*index), static_cast<int>(*count)};
}

} // namespace slicewise
