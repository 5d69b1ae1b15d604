#include "app/formats/common/choices.h"

#include <fmt/format.h>

#include <cmath>

namespace slicewise {

std::size_t choose(const std::vector<Choice>& choices, const std::string& wanted,
                   std::optional<std::size_t> usual, const std::string& path)
{
    const auto withoutRoot = [](std::string_view name) {
        return name.substr(name.starts_with('/'));
    };
    if (wanted.empty() && usual)
        return *usual;
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (!wanted.empty() && withoutRoot(choices[i].name) == withoutRoot(wanted))
            return i;
        list += fmt::format("\n  {}  {}", choices[i].name, choices[i].description);
    }
    const std::string problem =
        wanted.empty() ? "holds several arrays or series" : fmt::format("holds no \"{}\"", wanted);
    throw ChoiceNeeded(fmt::format("\"{}\" {}. Choose one with --variable:{}", path, problem, list),
                       choices);
}

void offerSeries(StackInfo& info, const std::vector<Choice>& choices, std::size_t chosen,
                 const std::string& wanted, const std::string& path)
{
    info.choices = choices;
    info.chosen = choices[chosen].name;
    if (choices.size() == 1 || !wanted.empty())
        return;
    std::vector<Choice> others = choices;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(chosen));
    info.warnings.push_back(fmt::format("\"{}\" holds {} series, of which {} is read. --variable "
                                        "or File > Read As picks another: {}.",
                                        path, choices.size(), describe({choices[chosen]}),
                                        describe(others)));
}

std::size_t chooseLevel(std::size_t count, const ReadOptions& options, const std::string& path)
{
    if (std::size_t(options.level) < std::max<std::size_t>(count, 1))
        return options.level;
    throw UsageError(fmt::format("--level cannot be {}: \"{}\" has {}.", options.level, path,
                                 count > 1 ? fmt::format("levels 0 to {}", count - 1)
                                           : std::string("only level 0")));
}

void takeLevel(StackInfo& info, const std::vector<LevelSize>& levels, std::size_t chosen)
{
    if (levels.size() < 2)
        return;
    // A level's size is rounded, up or down, and its factor is mostly whole.
    const auto factorAlong = [&](int LevelSize::*side) {
        const double finest = levels[0].*side;
        const double own = levels[chosen].*side;
        const double ratio = finest / own;
        for (const double whole : {std::exp2(std::round(std::log2(ratio))), std::round(ratio)}) {
            if (std::abs(finest / whole - own) < 1)
                return whole;
        }
        return ratio;
    };
    info.levels = levels;
    info.calibration.x *= factorAlong(&LevelSize::width);
    info.calibration.y *= factorAlong(&LevelSize::height);
    info.calibration.z *= factorAlong(&LevelSize::depth);
}

std::string planeCountText(std::size_t planes)
{
    return fmt::format("{} plane{}", planes, planes == 1 ? "" : "s");
}

std::string firstFewOf(std::span<const std::string> names, std::size_t most)
{
    return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most)), ", "),
                       names.size() > most ? " and more" : "");
}

std::string describe(const std::vector<Choice>& choices)
{
    constexpr std::size_t mostNamed = 12;
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const Choice& choice : choices)
        names.push_back(fmt::format("{} ({})", choice.name, choice.description));
    return firstFewOf(names, mostNamed);
}

} // namespace slicewise
