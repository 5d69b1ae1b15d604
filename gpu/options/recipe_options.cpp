#include "gpu/options/recipe_options.h"

#include "gpu/core/number_text.h"
#include "gpu/core/plane.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cmath>

namespace slicewise {
namespace {

Scale parseScale(const std::string& text)
{
    const auto factor = parseNumber<double>(text);
    if (!factor || !std::isfinite(*factor) || *factor <= 0)
        throw UsageError("--scale needs a number above 0, such as 2 or 0.5, not \"" + text + "\".");
    return {*factor};
}

Size parseSize(const std::string& text)
{
    if (const auto sides = splitText(text, "xX"); sides.size() == 2) {
        const int width = parseNumber<int>(sides[0]).value_or(0);
        const int height = parseNumber<int>(sides[1]).value_or(0);
        if (std::min(width, height) >= 1 && std::max(width, height) <= maxSide)
            return {width, height};
    }
    throw UsageError("--size needs a width and a height from 1 to " + std::to_string(maxSide)
                     + ", such as 1024x768, not \"" + text + "\".");
}

std::optional<double> parseThreshold(const std::string& text)
{
    if (text == "auto")
        return std::nullopt;
    const auto threshold = parseNumber<double>(text);
    if (!threshold || !std::isfinite(*threshold) || *threshold < 0)
        throw UsageError("--threshold needs auto or a number from 0 up, not \"" + text + "\".");
    return threshold;
}

decltype(Recipe::convert) parseType(const std::string& text)
{
    if (text == "same")
        return InputType{};
    return parseChoice(pixelTypeNames, "--type, unless it is same,", text);
}

} // namespace

void addRecipeOptions(CLI::App& command, Recipe& recipe)
{
    const std::string group = "Recipe (steps run in this order)";
    const auto add = [&](const char* name, const std::string& value, const std::string& help,
                         const std::function<void(const std::string&)>& set) {
        return command.add_option_function<std::string>(name, set, help)
            ->type_name(value)
            ->group(group);
    };
    const auto addChoice = [&](const char* name, const auto& names, auto& value, const char* help) {
        add(name, "NAME", help + (": " + names.joined(", ") + " [" + names.nameOf(value) + "]"),
            [name, &names, &value](const auto& text) { value = parseChoice(names, name, text); });
    };

    command
        .add_flag_callback(
            "--gray", [&] { recipe.gray = true; }, "Turn colour to grey")
        ->group(group);
    auto* scale = add("--scale", "S", "Resize by a factor",
                      [&](const auto& text) { recipe.resize = parseScale(text); });
    add("--size", "WxH", "Resize to a size", [&](const auto& text) {
        recipe.resize = parseSize(text);
    })->excludes(scale);
    addChoice("--method", methodNames, recipe.method, "Filter");
    command
        .add_flag_callback(
            "--no-antialias", [&] { recipe.antialias = false; },
            "Do not widen the filter when shrinking")
        ->group(group);
    addChoice("--edges", edgeModeNames, recipe.edges, "Sobel edges");
    add("--threshold", "T|auto", "Gradient above which a pixel is an edge [auto]",
        [&](const auto& text) { recipe.threshold = parseThreshold(text); });
    addChoice("--border", borderNames, recipe.border, "Outside the plane");
    addChoice("--reduce", reductionNames, recipe.reduce, "Fold each channel's slices into one");
    addChoice("--along", alongNames, recipe.along, "The axis of a hyperstack to reduce");
    add("--type", "TYPE", "Convert to: same, " + pixelTypeNames.joined(", "),
        [&](const auto& text) { recipe.convert = parseType(text); });
}

std::string optionText(const Recipe& recipe)
{
    std::string text;
    const auto add = [&](const std::string& option) { text += (text.empty() ? "" : " ") + option; };
    if (recipe.gray)
        add("--gray");
    if (const auto* scale = std::get_if<Scale>(&recipe.resize))
        add("--scale " + exactText(scale->factor));
    if (const auto* size = std::get_if<Size>(&recipe.resize))
        add("--size " + std::to_string(size->width) + "x" + std::to_string(size->height));
    if (recipe.resizes())
        add("--method " + methodNames.nameOf(recipe.method));
    if (recipe.resizes() && !recipe.antialias)
        add("--no-antialias");
    if (recipe.edges != EdgeMode::None) {
        add("--edges " + edgeModeNames.nameOf(recipe.edges));
        if (recipe.edges != EdgeMode::Magnitude)
            add("--threshold " + (recipe.threshold ? exactText(*recipe.threshold) : "auto"));
        if (recipe.border != Border::Replicate)
            add("--border " + borderNames.nameOf(recipe.border));
    }
    if (recipe.reduces())
        add("--reduce " + reductionNames.nameOf(recipe.reduce));
    if (recipe.reduces() && recipe.along != Along::Both)
        add("--along " + alongNames.nameOf(recipe.along));
    if (std::holds_alternative<InputType>(recipe.convert))
        add("--type same");
    if (const auto* type = std::get_if<PixelType>(&recipe.convert))
        add("--type " + pixelTypeNames.nameOf(*type));
    return text;
}

Recipe parseRecipe(const std::string& options)
{
    Recipe recipe;
    CLI::App parser;
    parser.set_help_flag();
    addRecipeOptions(parser, recipe);
    try {
        parser.parse(options, false);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    return recipe;
}

} // namespace slicewise
