#include "gpu/recipe/flags.h"

#include "gpu/core/number_text.h"
#include "gpu/core/plane.h"
#include "gpu/core/typed_text.h"
#include "gpu/expression/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace slicewise {
namespace {

Scale parseScale(const std::string& text)
{
    std::string number = plainText(text);
    if (number.ends_with('x') || number.ends_with('X')) // As in 2x.
        number.pop_back();
    const auto factor = typedNumber(number);
    if (!factor || *factor <= 0)
        throw UsageError("--scale needs a number above 0, such as 2 or 0.5, not \"" + text + "\".");
    return {*factor};
}

Size parseSize(const std::string& text)
{
    if (const auto sides = typedSides(text, maxSide); sides.size() == 2)
        return {sides[0], sides[1]};
    throw UsageError("--size needs a width and a height from 1 to " + std::to_string(maxSide)
                     + ", such as 1024x768, not \"" + text + "\".");
}

std::optional<double> parseThreshold(const std::string& text)
{
    if (isWord(plainText(text), "auto"))
        return std::nullopt;
    const auto threshold = typedNumber(text, Percent::Refused);
    if (!threshold || *threshold < 0)
        throw UsageError("--threshold needs auto or a number from 0 up, not \"" + text + "\".");
    return threshold;
}

double parseSigma(const std::string& text)
{
    const auto sigma = typedNumber(text);
    if (!sigma || !(*sigma > 0 && *sigma <= largestSigma)) {
        throw UsageError("--smooth needs a number above 0 and up to " + exactText(largestSigma)
                         + ", such as 1.5, not \"" + text + "\".");
    }
    return *sigma;
}

int parseLevels(const std::string& text)
{
    const auto levels = typedWhole(text, 1, mostLevels);
    if (!levels) {
        throw UsageError("--pyramid needs a whole number from 1 to " + std::to_string(mostLevels)
                         + ", not \"" + text + "\".");
    }
    return static_cast<int>(*levels);
}

ParameterValues parseParameters(const std::vector<std::string>& settings)
{
    ParameterValues values;
    for (const std::string& setting : settings) {
        const auto sides = splitText(setting, "=");
        const auto value = sides.size() == 2 ? typedNumber(sides[1]) : std::nullopt;
        if (!value)
            throw UsageError("--param needs a name and a number, such as S=2, not \"" + setting
                             + "\".");
        values[plainText(sides[0])] = *value;
    }
    return values;
}

std::size_t charactersIn(std::string_view utf8)
{
    return std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; });
}

// The text round the mistake, with a line of marks below it.
std::string pointedAt(std::string text, TextPlace place)
{
    constexpr std::size_t context = 40;
    std::ranges::replace_if(
        text, [](char c) { return (c >= 0 && c < ' ') || c == 0x7F; }, ' ');
    const std::size_t first = place.begin - std::min(place.begin, context);
    const std::string marked = text.substr(place.begin, std::min(place.end - place.begin, context));
    return "\n  " + text.substr(first, 3 * context) + "\n  "
           + std::string(charactersIn(text.substr(first, place.begin - first)), ' ')
           + std::string(std::max<std::size_t>(charactersIn(marked), 1), '^');
}

Stencil parseStencilOption(const std::string& text, const ParameterValues& values)
{
    try {
        Stencil stencil = parseStencil(text, values);
        for (const auto& [name, value] : values) {
            if (!valuesOf(stencil).contains(name))
                throw UsageError("--param sets \"" + name
                                 + "\", and the stencil has no such parameter.");
        }
        return stencil;
    } catch (const StencilError& error) {
        throw UsageError("--stencil has a mistake at character "
                         + std::to_string(charactersIn(text.substr(0, error.place.begin)) + 1)
                         + ". " + error.what() + pointedAt(text, error.place));
    }
}

decltype(Recipe::convert) parseType(const std::string& text)
{
    if (isWord(plainText(text), "same"))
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
            "--gray,--grey", [&] { recipe.gray = true; }, "Turn colour to grey")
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
    add("--smooth", "SIGMA", "Gaussian smoothing, in pixels",
        [&](const auto& text) { recipe.smooth = parseSigma(text); });
    auto* stencil = add(
        "--stencil", "EXPR", "An expression of pixels I(dy,dx), such as '(I(0,0)/S + I(-S,-S))/2'",
        [&](const auto& text) {
            recipe.stencil =
                parseStencilOption(text, parseParameters(command.get_option("--param")->results()));
        });
    command.add_option("--param", "Set a parameter of the stencil. Repeatable")
        ->type_name("NAME=VALUE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->needs(stencil)
        ->group(group);
    addChoice("--edges", edgeModeNames, recipe.edges, "Sobel edges");
    add("--threshold", "T|auto", "Gradient above which a pixel is an edge [auto]",
        [&](const auto& text) { recipe.threshold = parseThreshold(text); });
    addChoice("--border", borderNames, recipe.border, "Outside the plane, for stencil and edges");
    addChoice("--reduce", reductionNames, recipe.reduce, "Fold each channel's slices into one");
    addChoice("--along", alongNames, recipe.along, "The axis of a hyperstack to reduce");
    add("--pyramid", "LEVELS", "Follow each plane with copies of half the size, and half again",
        [&](const auto& text) { recipe.pyramid = parseLevels(text); });
    add("--type", "TYPE", "Convert to: same, " + pixelTypeNames.joined(", "),
        [&](const auto& text) { recipe.convert = parseType(text); });
}

void ignoreLetterCase(CLI::App& command)
{
    command.ignore_case();
    for (CLI::Option* option : command.get_options())
        option->ignore_case();
    for (CLI::App* subcommand : command.get_subcommands({}))
        ignoreLetterCase(*subcommand);
}

void refuseIdleOptions(const CLI::App& command, const Recipe& recipe)
{
    const auto require = [&](const std::string& option, bool hasStep, const char* step) {
        const CLI::Option* given = command.get_option_no_throw(option);
        if (given && given->count() > 0 && !hasStep) {
            throw UsageError(option + " does nothing without " + step + ". Add that, or leave "
                             + option + " out.");
        }
    };
    require("--method", recipe.resizes(), "--scale or --size");
    require("--no-antialias", recipe.resizes(), "--scale or --size");
    require("--threshold", recipe.thresholds(), "--edges threshold or --edges thin");
    // Smoothing always replicates the border, so it is no mistake to say so.
    require("--border", recipe.hasBorder() || (recipe.smooth && recipe.border == Border::Replicate),
            "--stencil or --edges");
    require("--along", recipe.reduces(), "--reduce");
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
    if (recipe.smooth)
        add("--smooth " + exactText(*recipe.smooth));
    if (recipe.stencil) { // Its text has no quotes, or it would not have parsed.
        add("--stencil '" + recipe.stencil->text + "'");
        for (const Stencil::Parameter& parameter : recipe.stencil->parameters)
            add("--param " + parameter.name + "=" + exactText(parameter.value));
    }
    if (recipe.edges != EdgeMode::None) {
        add("--edges " + edgeModeNames.nameOf(recipe.edges));
        if (recipe.edges != EdgeMode::Magnitude)
            add("--threshold " + (recipe.threshold ? exactText(*recipe.threshold) : "auto"));
    }
    if (recipe.hasBorder() && recipe.border != Border::Replicate)
        add("--border " + borderNames.nameOf(recipe.border));
    if (recipe.reduces())
        add("--reduce " + reductionNames.nameOf(recipe.reduce));
    if (recipe.reduces() && recipe.along != Along::Both)
        add("--along " + alongNames.nameOf(recipe.along));
    if (recipe.pyramid > 1)
        add("--pyramid " + std::to_string(recipe.pyramid));
    if (std::holds_alternative<InputType>(recipe.convert))
        add("--type same");
    if (const auto* type = std::get_if<PixelType>(&recipe.convert))
        add("--type " + pixelTypeNames.nameOf(*type));
    return text;
}

Recipe parseRecipe(const std::string& options, const std::vector<OtherOption>& others)
{
    Recipe recipe;
    CLI::App parser;
    parser.set_help_flag();
    addRecipeOptions(parser, recipe);
    for (const OtherOption& other : others) {
        if (other.hasValue)
            parser.add_option_function<std::string>(other.name, other.set);
        else
            parser.add_flag_callback(other.name, [&other] { other.set({}); });
    }
    ignoreLetterCase(parser);
    try {
        parser.parse(options, false);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    refuseIdleOptions(parser, recipe);
    return recipe;
}

} // namespace slicewise
