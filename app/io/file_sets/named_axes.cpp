#include "app/io/file_sets/named_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

constexpr char unnamed = '?';

char axisOfNumber(const FileName& name, std::size_t field)
{
    static const std::map<std::string, char> axes{
        {"c", 'c'},     {"ch", 'c'},         {"chan", 'c'},      {"channel", 'c'}, {"w", 'c'},
        {"wave", 'c'},  {"wavelength", 'c'}, {"z", 'z'},         {"zs", 'z'},      {"slice", 'z'},
        {"plane", 'z'}, {"section", 'z'},    {"t", 't'},         {"tp", 't'},      {"tl", 't'},
        {"tm", 't'},    {"time", 't'},       {"timepoint", 't'}, {"frame", 't'},   {"p", 'p'},
        {"pos", 'p'},   {"position", 'p'},   {"s", 'p'},         {"series", 'p'},  {"scene", 'p'},
        {"tile", 'p'},  {"well", 'p'},       {"f", 'p'},         {"field", 'p'},   {"fov", 'p'},
        {"xy", 'p'},    {"x", 'p'},          {"y", 'p'},         {"r", 'p'},       {"row", 'p'},
        {"col", 'p'},   {"m", 'p'}};
    const std::string& word = name.numbers[field].word;
    if (word == "c" && field > 0
        && name.numbers[field - 1].word == "r") // A plate's row and column.
        return 'p';
    const auto found = axes.find(word);
    return found == axes.end() ? unnamed : found->second;
}

bool haveOnePattern(const std::vector<Member>& members)
{
    const FileName& first = members[0].name;
    return std::ranges::all_of(members, [&](const Member& member) {
        return member.name.pattern == first.pattern
               && member.name.numbers.size() == first.numbers.size();
    });
}

std::set<double> valuesOfField(const std::vector<Member>& members, std::size_t field)
{
    std::set<double> values;
    for (const Member& member : members)
        values.insert(member.name.numbers[field].value);
    return values;
}

bool areToldApartBy(std::string_view axes, const std::vector<Member>& members,
                    const std::string& letters)
{
    std::set<std::vector<double>> seen;
    return std::ranges::all_of(members, [&](const Member& member) {
        std::vector<double> key;
        for (const char axis : axes)
            std::ranges::copy(numbersAlong(axis, member.name, letters), std::back_inserter(key));
        return seen.insert(key).second;
    });
}

// A longer gap is taken for a choice of the user's, as are fractions and very few files.
std::vector<double> holesIn(const std::set<double>& present)
{
    constexpr std::size_t leastFiles = 4;
    constexpr double mostMissing = 0.25;
    const std::vector<double> values(present.begin(), present.end());
    if (values.size() < leastFiles)
        return {};
    double step = INFINITY;
    for (std::size_t i = 1; i < values.size(); ++i)
        step = std::min(step, values[i] - values[i - 1]);
    const double count = (values.back() - values.front()) / step + 1;
    const bool isEven = std::ranges::all_of(values, [&](double value) {
        return value == std::floor(value) && std::fmod(value - values[0], step) == 0;
    });
    std::vector<double> holes;
    for (int i = 0; isEven && double(values.size()) >= (1 - mostMissing) * count && i < count;
         ++i) {
        if (!present.contains(values[0] + i * step))
            holes.push_back(values[0] + i * step);
    }
    return holes;
}

} // namespace

std::string spelledAxes(const std::vector<Member>& members)
{
    if (!haveOnePattern(members))
        return {};
    std::string letters;
    for (std::size_t field = 0; field < members[0].name.numbers.size(); ++field)
        letters +=
            valuesOfField(members, field).size() > 1 ? axisOfNumber(members[0].name, field) : ' ';
    if (letters.find_first_of("czt") == std::string::npos)
        return {};
    // A counter or a time of day beside the named numbers adds nothing.
    if (areToldApartBy("czt", members, letters))
        std::ranges::replace(letters, 'p', unnamed);
    const auto isFree = [&](char axis) { return letters.find(axis) == std::string::npos; };
    const Axes& own = members[0].info.axes;
    const char rest = areToldApartBy("cztp", members, letters)  ? ' '
                      : isFree('z') && own.z == 1 && own.t == 1 ? 'z'
                      : isFree('t')                             ? 't'
                                                                : 'p';
    std::ranges::replace(letters, unnamed, rest);
    return areToldApartBy("cztp", members, letters) ? letters : "";
}

std::vector<double> numbersAlong(char letter, const FileName& name, const std::string& letters)
{
    std::vector<double> numbers;
    for (std::size_t field = 0; field < letters.size(); ++field) {
        if (letters[field] == letter)
            numbers.push_back(name.numbers[field].value);
    }
    return numbers;
}

NewSource joinByNames(const std::string& name, std::vector<Member> members,
                      const std::string& letters, bool areSorted)
{
    std::vector<Position> cells(members.size());
    double promised = 1;
    for (const auto& [letter, axis] : {std::pair('c', &Position::c), std::pair('z', &Position::z),
                                       std::pair('t', &Position::t)}) {
        std::map<std::vector<double>, int> ranks;
        for (const Member& member : members)
            ranks.try_emplace(numbersAlong(letter, member.name, letters), int(ranks.size()));
        for (int next = 0; auto& rank : ranks)
            rank.second = areSorted ? next++ : rank.second;
        for (std::size_t i = 0; i < members.size(); ++i)
            cells[i].*axis = ranks[numbersAlong(letter, members[i].name, letters)];
        promised *= double(ranks.size());
    }
    NewSource source = joinInGrid(name, std::move(members), cells);
    if (promised > double(cells.size())) {
        source->info().noteMissing(
            fmt::format("\"{}\" is missing files: it has {} of the {:.0f} that their names count.",
                        name, cells.size(), promised));
    }
    return source;
}

std::vector<std::string> skippedFiles(const std::vector<Member>& members)
{
    constexpr std::size_t mostNamed = 21;
    std::vector<std::string> skipped;
    const FileName& first = members[0].name;
    for (std::size_t field = 0; field < first.numbers.size() && haveOnePattern(members); ++field) {
        const NameNumber& number = first.numbers[field];
        const std::size_t digits = first.path[number.at] == '0' ? number.length : 0;
        for (const double value : holesIn(valuesOfField(members, field))) {
            const std::string path =
                std::string(first.path)
                    .replace(number.at, number.length,
                             fmt::format("{:0{}.0f}", value, std::max<std::size_t>(digits, 1)));
            if (std::error_code unknown;
                skipped.size() < mostNamed && !std::filesystem::exists(path, unknown))
                skipped.push_back(path);
        }
    }
    return skipped;
}

} // namespace slicewise
