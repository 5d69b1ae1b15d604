#include "app/io/readers/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace slicewise {
namespace {

using Series = std::vector<Member>;

int planesOf(const Series& series)
{
    return std::accumulate(series.begin(), series.end(), 0,
                           [](int sum, const Member& member) { return sum + member.info.planes; });
}

std::vector<Series> splitIntoSeries(std::vector<Member> members)
{
    std::vector<Series> all;
    std::map<std::string, std::size_t> numbers;
    for (Member& member : members) {
        const std::size_t number =
            numbers.try_emplace(member.info.place->series, all.size()).first->second;
        all.resize(std::max(all.size(), number + 1));
        all[number].push_back(std::move(member));
    }
    return all;
}

// Returns the distances from each slice to the next, or nothing if the slices have no positions.
std::vector<double> sortByPosition(Series& series)
{
    const auto normal = series[0].info.place->normal;
    const bool havePositions = std::ranges::all_of(
        series, [](const Member& member) { return member.info.place->position.has_value(); });
    const auto keyOf = [&](const Member& member) {
        constexpr double stepsPerMillimetre = 1e4; // Closer ones are the same, but for rounding.
        const SeriesPlace& place = *member.info.place;
        const double depth = havePositions ? std::inner_product(normal.begin(), normal.end(),
                                                                place.position->begin(), 0.0)
                                           : 0;
        return std::pair(std::round(depth * stepsPerMillimetre) / stepsPerMillimetre,
                         place.instance);
    };
    std::ranges::stable_sort(series, {}, keyOf);
    std::vector<double> gaps;
    for (std::size_t i = 1; havePositions && i < series.size(); ++i)
        gaps.push_back(keyOf(series[i]).first - keyOf(series[i - 1]).first);
    return gaps;
}

void takeSpacing(std::vector<double> gaps, const std::string& name, StackInfo& info)
{
    if (std::erase(gaps, 0.0) > 0) {
        info.warnings.push_back(fmt::format(
            "Some slices of \"{}\" share a position. They follow each other by instance number.",
            name));
    }
    if (gaps.empty())
        return;
    std::ranges::sort(gaps);
    info.calibration.z = gaps[gaps.size() / 2];
    if (constexpr double tolerance = 1.1; gaps.back() > tolerance * gaps.front()) {
        info.warnings.push_back(
            fmt::format("The slices of \"{}\" are from {:.4g} to {:.4g} mm apart, so some "
                        "may be missing.",
                        name, gaps.front(), gaps.back()));
    }
}

} // namespace

NewSource joinDicomSeries(const std::string& name, std::vector<Member> members, ReadOptions options,
                          const Helpers& helpers)
{
    std::vector<Series> all = splitIntoSeries(std::move(members));
    // Some converters make up a series for each file.
    if (all.size() > 2 && std::ranges::all_of(all, [&](const Series& series) {
            return planesOf(series) == 1 && series[0].info.shape == all[0][0].info.shape;
        })) {
        for (; all.size() > 1; all.erase(all.begin() + 1))
            all[0].push_back(std::move(all[1][0]));
    }
    std::vector<Choice> choices;
    for (const Series& series : all) {
        const StackInfo& first = series[0].info;
        choices.push_back({std::to_string(choices.size()),
                           fmt::format("{}, {} x {}, {} planes", first.place->title,
                                       first.shape.width, first.shape.height, planesOf(series))});
    }
    const std::size_t longest = std::ranges::max_element(all, {}, planesOf) - all.begin();
    const std::string wanted = std::exchange(options.variable, {});
    const std::size_t chosen = choose(choices, wanted, longest, name);

    Series& series = all[chosen];
    const bool areSlices = planesOf(series) == std::ssize(series);
    std::vector<double> gaps = sortByPosition(series);
    NewSource source = joinMembers(name, std::move(series), options, helpers);
    StackInfo& info = source->info();
    if (areSlices) {
        takeSpacing(std::move(gaps), name, info);
    } else if (!options.join && info.axes.t == 1 && std::ranges::count(gaps, 0.0) > 0) {
        info.warnings.push_back(
            fmt::format("Some files of \"{}\" start at the same position, and follow each other "
                        "along Z by instance number. If they are time points, use --join t.",
                        name));
    }
    info.choices = choices;
    info.chosen = choices[chosen].name;
    if (choices.size() > 1 && wanted.empty()) {
        info.warnings.push_back(
            fmt::format("\"{}\" holds {} DICOM series, of which the longest is read. "
                        "--variable or File > Read As picks another: {}.",
                        name, choices.size(), describe(choices)));
    }
    return source;
}

} // namespace slicewise
