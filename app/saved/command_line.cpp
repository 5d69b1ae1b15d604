#include "app/saved/command_line.h"

#include "app/io/input_text.h"
#include "app/report/shell_word.h"
#include "app/stream/file_arrays.h"
#include "gpu/recipe/flags.h"

#include <filesystem>

namespace slicewise {
namespace {

std::string inputWords(const Input& input)
{
    std::string words;
    for (const std::string& path : input.paths)
        words += " " + shellWord(path.starts_with('-') ? "./" + path : path);
    for (const auto& [name, value] : inputOptionsOf(input))
        words += " " + name + (value.starts_with('-') ? "=" : " ") + shellWord(value);
    return words;
}

} // namespace

std::string commandLineFor(const Input& input, const Recipe& recipe, const std::string& backend,
                           bool isPartial)
{
    Input whole = input;
    for (std::string& path : whole.paths)
        path = isSample(path) ? path : std::filesystem::absolute(path).string();
    const std::string steps = optionText(withWholePaths(withoutIdleSteps(recipe)));
    // The back ends may differ in the last bit.
    return "slicewise process" + inputWords(whole) + (isPartial ? " --partial" : "")
           + (steps.empty() ? "" : " ") + steps + " --backend " + backend + " -o result.tif";
}

std::string compareCommandFor(Input input, const Comparison& comparison)
{
    if (IndexRange& slices = input.selection.slices;
        comparison.slices < comparison.slicesInStack && !comparison.isOneChannel)
        slices.end = slices.begin.value_or(0) + comparison.slices;
    std::string names;
    for (const LaneResult& lane : comparison.lanes)
        names += (names.empty() ? "" : ",") + lane.strategy.name;
    const std::string sweep = comparison.sweep.points.empty()
                                  ? ""
                                  : " --sweep " + sweepAxisNames.nameOf(comparison.sweep.axis);
    return "slicewise compare" + inputWords(input) + (comparison.recipe.empty() ? "" : " ")
           + comparison.recipe + " --strategies " + shellWord(names) + sweep + " --backend "
           + comparison.backend;
}

} // namespace slicewise
