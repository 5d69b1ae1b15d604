#include "app/explore/excerpt.h"

#include "app/io/selection.h"
#include "gpu/core/host_machine.h"
#include "gpu/recipe/locality.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace slicewise {
namespace {

constexpr int longestExcerptSide = 4096; // Unless it is a whole plane that fits.

const SourcePointer& planesAt(const OpenStack& stack, int level)
{
    return level == 0 ? stack.source : stack.coarser[level - 1].alongStack;
}

const Shape& shapeAt(const OpenStack& stack, int level)
{
    return planesAt(stack, level)->info().shape;
}

// A result in floats, enlarged twice, takes some 64 bytes a pixel on its way to the screen.
bool fitsWhole(const PixelBox& box)
{
    static const double most = std::min(double(1 << 28), double(availableMemory()) / 64);
    return double(box.width) * box.height <= most;
}

Excerpt excerptOf(const OpenStack& stack, int level, const PixelBox& box)
{
    const Shape& shape = shapeAt(stack, level);
    const auto width = static_cast<double>(shape.width);
    const auto height = static_cast<double>(shape.height);
    return {.level = level,
            .box = box,
            .extent = {box.left / width, box.top / height, box.width / width, box.height / height},
            .coarseness = shapeAt(stack, 0).width / width};
}

// A level with a few pixels less than the screen still looks sharp.
int levelFor(const OpenStack& stack, const Sight& sight)
{
    constexpr double enough = 0.8;
    int level = 0;
    while (level < std::ssize(stack.coarser)
           && shapeAt(stack, level + 1).width >= enough * sight.pixelsAcross)
        ++level;
    return level;
}

struct Span {
    int begin;
    int length;
};

// The pixels in sight along one axis, and a margin.
Span spanFor(double start, double share, int size, double margin, int longest, int grid)
{
    const double middle = (start + share / 2) * size;
    const double reach = std::min(share * size, double(longest)) / 2 + margin;
    const double first = std::clamp(std::floor((middle - reach) / grid) * grid, 0.0, size - 1.0);
    const int begin = static_cast<int>(first) / grid * grid;
    const double end =
        std::clamp<double>(std::ceil((middle + reach) / grid) * grid, begin + 1, size);
    return {begin, static_cast<int>(end) - begin};
}

PixelBox boxFor(const Shape& shape, const Region& region, double margin, int grid)
{
    const int longest = fitsWhole(wholeBoxOf(shape)) ? maxSide : longestExcerptSide;
    const Span across = spanFor(region.left, region.width, shape.width, margin, longest, grid);
    const Span down = spanFor(region.top, region.height, shape.height, margin, longest, grid);
    return {across.begin, down.begin, across.length, down.length};
}

bool encloses(const PixelBox& outer, const PixelBox& inner)
{
    return outer.left <= inner.left && outer.top <= inner.top
           && outer.left + outer.width >= inner.left + inner.width
           && outer.top + outer.height >= inner.top + inner.height;
}

Excerpt followingSight(const OpenStack& stack, const Locality& locality, const Sight& sight,
                       const Excerpt& last)
{
    constexpr double spare = 128; // So far the picture can move before anything is read.
    constexpr double mostWaste = 8;
    const int level = levelFor(stack, sight);
    const Shape& shape = shapeAt(stack, level);
    const PixelBox fresh =
        boxFor(shape, sight.region, locality.halo + spare, std::lcm(locality.grid, 64));
    const bool lastServes =
        last.level == level && last.box.left % locality.grid == 0
        && last.box.top % locality.grid == 0
        && encloses(last.box, boxFor(shape, sight.region, locality.halo, 1))
        && double(last.box.width) * last.box.height <= mostWaste * fresh.width * fresh.height;
    return excerptOf(stack, level, lastServes ? last.box : fresh);
}

// The result is exact if the finest plane or its crop fits, and otherwise that of a coarser level.
Excerpt ofWholePlanes(const OpenStack& stack, const std::array<Recipe, 2>& recipes,
                      const std::string& step)
{
    const Shape& finest = shapeAt(stack, 0);
    Excerpt whole = excerptOf(stack, 0, wholeBoxOf(finest));
    if (fitsWhole(whole.box))
        return whole;
    const auto crop = leadingCropOf(recipes[rightSide], finest);
    const auto pinned = leadingCropOf(recipes[leftSide], finest);
    if (crop && fitsWhole(crop->box)
        && (!recipes[leftSide].hasSteps() || (pinned && pinned->box == crop->box))) {
        Excerpt cropped = excerptOf(stack, 0, crop->box);
        cropped.isCrop = true;
        return cropped;
    }
    const bool mayBeCoarser = std::ranges::none_of(
        recipes, [](const Recipe& recipe) { return firstStepTiedToSize(recipe).has_value(); });
    for (int level = 1; mayBeCoarser && level <= std::ssize(stack.coarser); ++level) {
        if (const Shape& shape = shapeAt(stack, level);
            std::max(shape.width, shape.height) <= longestExcerptSide)
            return excerptOf(stack, level, wholeBoxOf(shape));
    }
    whole.refusal = fmt::format(
        "The step {} needs whole planes, and {} is too large to show. Put a smaller crop first{}.",
        step, describe(finest),
        stack.coarser.empty() ? "" : ", or open a coarser level with File > Read As");
    return whole;
}

} // namespace

Region Excerpt::inSource(const Region& region) const
{
    return {extent.left + region.left * extent.width, extent.top + region.top * extent.height,
            region.width * extent.width, region.height * extent.height};
}

Point Excerpt::within(Point point) const
{
    return {(point.x - extent.left) / extent.width, (point.y - extent.top) / extent.height};
}

bool Excerpt::holds(Point point) const
{
    const auto [x, y] = within(point);
    return std::min(x, y) >= 0 && std::max(x, y) <= 1;
}

Recipe Excerpt::adapted(const Recipe& recipe, const OpenStack& stack) const
{
    const auto crop = isCrop ? leadingCropOf(recipe, shapeAt(stack, 0)) : std::nullopt;
    return crop ? crop->rest : recipe;
}

Excerpt excerptFor(const OpenStack& stack, const std::array<Recipe, 2>& recipes, const Sight& sight,
                   const Excerpt& last)
{
    const Shape& finest = shapeAt(stack, 0);
    Excerpt whole = excerptOf(stack, 0, wholeBoxOf(finest));
    if (!hasLargePlanes(stack.source->info()))
        return whole;
    try {
        Locality both;
        for (const Recipe& recipe : recipes) {
            const Locality own = localityOf(stack.fitted(recipe), finest);
            if (own.wholePlaneStep)
                return ofWholePlanes(stack, recipes, recipe.steps[*own.wholePlaneStep].kind().name);
            both = {std::lcm(both.grid, own.grid), std::max(both.halo, own.halo)};
        }
        return followingSight(stack, both, sight, last);
    } catch (const UsageError& error) {
        whole.refusal = error.what();
        return whole;
    }
}

std::shared_ptr<const OpenStack> openExcerpt(const std::shared_ptr<const OpenStack>& stack,
                                             const Excerpt& excerpt)
{
    constexpr std::size_t mostCachedBytes = 256 << 20;
    if (excerpt.isWholeStack())
        return stack;
    return std::make_shared<const OpenStack>(stack->input.name(),
                                             pickBox(planesAt(*stack, excerpt.level), excerpt.box),
                                             mostCachedBytes);
}

double firstZoomFor(const OpenStack& stack)
{
    constexpr double mostPixels = 48 << 20;
    constexpr double shownSide = 1024;
    const Shape& coarsest = shapeAt(stack, static_cast<int>(stack.coarser.size()));
    return hasLargePlanes(stack.source->info())
                   && double(coarsest.width) * coarsest.height > mostPixels
               ? std::max(coarsest.width, coarsest.height) / shownSide
               : 1;
}

} // namespace slicewise
