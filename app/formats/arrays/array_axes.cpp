#include "app/formats/arrays/array_axes.h"

#include "app/formats/common/choices.h"
#include "app/io/letters.h"

#include <fmt/format.h>

#include <algorithm>

namespace slicewise {
namespace {

bool areValid(const std::string& letters, std::size_t rank)
{
    const auto count = [&](char letter) { return std::ranges::count(letters, letter); };
    return letters.size() == rank && letters.find_first_not_of("yxsczt") == std::string::npos
           && count('x') == 1 && count('y') == (rank > 1) && count('s') <= 1;
}

std::string guess(const Extents& lengths, Convention convention)
{
    const std::size_t rank = lengths.size();
    if (rank < 2)
        return std::string("x").substr(0, rank);
    if (convention == Convention::Matlab)
        return "yx" + std::string(rank - 2, 'z');
    if (rank > 2 && lengths.back() == 3)
        return std::string(rank - 3, 'z') + "yxs";
    return std::string(rank - 2, 'z') + "yx";
}

bool isPicture(const ListedArray& array)
{
    return array.refusal.empty()
           && std::ranges::count_if(array.lengths, [](auto length) { return length > 1; }) >= 2;
}

} // namespace

ArrayAxes usersAxes(const ArrayAxes& own, const std::string& given, const std::string& path)
{
    if (areValid(lowered(given), own.lengths.size()))
        return {own.lengths, lowered(given)};
    throw UsageError(fmt::format(
        "--axes \"{}\" does not fit \"{}\", whose shape is ({}). It needs a letter for each axis, "
        "such as {}: y and x once each, s for a pixel's samples, and any of c, z and t.",
        given, path, fmt::join(own.lengths, ", "), own.letters));
}

ArrayAxes nameAxes(const Extents& lengths, Convention convention, const Opening& opening,
                   const std::string& fromFile)
{
    const ArrayAxes own = areValid(lowered(fromFile), lengths.size())
                              ? ArrayAxes{lengths, lowered(fromFile)}
                              : ArrayAxes{lengths, guess(lengths, convention), lengths.size() > 2};
    const std::string& given = opening.options.axes;
    return given.empty() ? own : usersAxes(own, given, opening.file->path());
}

NewSource withAxes(NewSource source, const ArrayAxes& axes, const Opening& opening)
{
    constexpr std::uint64_t mostColours = 4;
    StackInfo& info = source->info();
    info.array = axes;
    if (axes.isGuess && (axes.lengths.size() > 3 || axes.lengths.back() <= mostColours)) {
        info.warnings.push_back(fmt::format(
            "The axes of \"{}\" are a guess: {}, so its planes are {} and not {}. To change that, "
            "use --axes or File > Read As.",
            opening.file->path(), describe(axes), info.shape.samples > 1 ? "colour" : "grey",
            info.shape.samples > 1 ? "grey" : "colour"));
    }
    return source;
}

std::size_t chooseArray(const std::vector<ListedArray>& arrays, const Opening& opening,
                        std::vector<Choice>& choices)
{
    if (arrays.empty())
        opening.file->fail("it holds no array of numbers");
    std::optional<std::size_t> usual;
    if (const auto pictures = std::ranges::count_if(arrays, isPicture); pictures == 1)
        usual = std::ranges::find_if(arrays, isPicture) - arrays.begin();
    else if (arrays.size() == 1)
        usual = 0;
    for (const ListedArray& array : arrays) {
        choices.push_back(
            {array.name, fmt::format("{} {}", fmt::join(array.lengths, " x "), array.type)});
    }
    const std::size_t chosen =
        choose(choices, opening.options.variable, usual, opening.file->path());
    if (!arrays[chosen].refusal.empty())
        opening.file->fail(fmt::format("\"{}\" {}", arrays[chosen].name, arrays[chosen].refusal));
    return chosen;
}

} // namespace slicewise
