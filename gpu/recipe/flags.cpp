#include "gpu/recipe/flags.h"

#include "gpu/core/number_text.h"
#include "gpu/expression/parser.h"
#include "gpu/recipe/short_form.h"
#include "gpu/recipe/steps_text.h"
#include "gpu/recipe/text_file.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace slicewise {
namespace {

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
    } catch (const Mistake& mistake) {
        throw UsageError(pointedOut(mistake, "--stencil", text));
    }
}

Argument argumentAsFlag(const Flag& flag)
{
    Argument argument = argumentOf(flag);
    if (flag.mayBeNone) {
        argument.words.insert(argument.words.begin(), {"none"});
        argument.fallback = "none";
    }
    return argument;
}

std::string helpFor(const Flag& flag)
{
    if (!flag.placeholder)
        return flag.help;
    const Argument argument = argumentAsFlag(flag);
    std::string help = flag.help;
    for (std::size_t i = 0; argument.type == ArgumentType::Choice && i < argument.words.size(); ++i)
        help.append(i == 0 ? ": " : ", ").append(argument.words[i].name);
    return argument.fallback ? help + " [" + argument.fallback + "]" : help;
}

ShortForm flagsGivenTo(const CLI::App& command)
{
    ShortForm flags;
    for (const Flag& flag : allFlags()) {
        const CLI::Option* option = command.get_option(flag.name);
        if (option->count() == 0 || (!flag.placeholder && !option->as<bool>()))
            continue;
        const std::string& text = option->results().front();
        Value value = "no";
        if (flag.placeholder && argumentOf(flag).type == ArgumentType::Expression)
            value =
                parseStencilOption(text, parseParameters(command.get_option("--param")->results()));
        else if (flag.placeholder)
            value = argumentAsFlag(flag).parse(text, flag.name);
        if (!flag.mayBeNone || value != Value("none"))
            flags[flag.name] = std::move(value);
    }
    return flags;
}

void refuseIdleFlags(const ShortForm& flags, const std::vector<Step>& steps)
{
    for (const Flag& flag : allFlags()) {
        const auto given = flags.find(flag.name);
        if (!flag.needs || given == flags.end())
            continue;
        const auto usesIt = [&](const Step& step) {
            return std::ranges::any_of(step.kind().arguments, [&](const Argument& argument) {
                return argument.name == std::string_view(flag.argument) && step.applies(argument);
            });
        };
        // Smoothing always replicates the border, so it is no mistake to say so.
        const bool describesSmoothing =
            flags.contains("--smooth") && given->second == Value("replicate");
        if (std::ranges::none_of(steps, usesIt) && !describesSmoothing) {
            throw UsageError(given->first + " does nothing without " + flag.needs
                             + ". Add that, or leave " + flag.name + " out.");
        }
    }
}

std::vector<Step> stepsOfOption(const std::string& given, const RecipeRules& rules)
{
    if (rules.isTyped && given.starts_with('@'))
        return readSteps(given.substr(1), StepOrder::MustRun);
    try {
        return parseSteps(given, rules.isTyped ? StepOrder::MustRun : StepOrder::Any);
    } catch (const Mistake& mistake) {
        throw UsageError(pointedOut(mistake, "--steps", given));
    }
}

std::map<std::string, NamedArray> parseArrays(const std::vector<std::string>& settings)
{
    std::map<std::string, NamedArray> arrays;
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || trimmed(setting.substr(equals + 1)).empty())
            throw UsageError("--array needs a name and a file, such as W=weights.tif, not \""
                             + setting + "\".");
        const std::string name = plainText(setting.substr(0, equals));
        requireArrayName(name);
        if (!arrays.emplace(name, NamedArray{unescapedPath(setting.substr(equals + 1))}).second)
            throw UsageError("--array gives " + name + " twice.");
    }
    if (arrays.size() > mostArrays)
        throw UsageError("A recipe may have " + std::to_string(mostArrays) + " arrays at most.");
    return arrays;
}

std::vector<Step> stepsFrom(const CLI::App& command, const RecipeRules& rules)
{
    if (const CLI::Option* option = command.get_option("--steps"); option->count() > 0) {
        for (const Flag& flag : allFlags()) {
            if (command.count(flag.name) > 0)
                throw UsageError(std::string(flag.name)
                                 + " cannot go with --steps. Write it as a step, "
                                 + signatureOf(*findStepKind(flag.step)) + ".");
        }
        return stepsOfOption(option->results().front(), rules);
    }
    const ShortForm flags = flagsGivenTo(command);
    std::vector<Step> steps = stepsFor(rules.hasDefaultSteps ? withDefaultSteps(flags) : flags);
    refuseIdleFlags(flags, steps);
    return steps;
}

std::string stepOptionText(const std::vector<Step>& steps)
{
    const std::optional<ShortForm> flags = shortFormOf(steps);
    if (!flags) // The text of steps has no single quotes.
        return "--steps '" + stepsText(steps) + "'";
    std::string text;
    for (const Flag& flag : allFlags()) {
        const auto given = flags->find(flag.name);
        if (given == flags->end())
            continue;
        text += (text.empty() ? "" : " ") + given->first;
        if (const auto* stencil = std::get_if<Stencil>(&given->second)) {
            text += " '" + stencil->text + "'";
            for (const Stencil::Parameter& parameter : stencil->parameters)
                text += " --param " + parameter.name + "=" + exactText(parameter.value);
        } else if (const auto* number = std::get_if<double>(&given->second)) {
            text += " " + exactText(*number);
        } else if (flag.placeholder) {
            text += " " + valueText(given->second);
        }
    }
    return text;
}

} // namespace

void addRecipeOptions(CLI::App& command)
{
    const auto addText = [&](const char* name, const std::string& help) {
        return command.add_option_function<std::string>(
            name, [](const std::string&) {}, help);
    };
    addText("--steps",
            "Steps in any order, such as 'reduce(max) | edges(thin)'. See slicewise steps")
        ->type_name("TEXT|@FILE")
        ->group("Recipe");
    command
        .add_option(
            "--array",
            "Name a plane, or a stack with one for each slice, for steps to read. Repeatable")
        ->type_name("NAME=FILE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->group("Recipe");
    const std::string group = "Its short form (steps run in this order)";
    for (const Flag& flag : allFlags()) {
        const std::string name = flag.name;
        CLI::Option* option = flag.placeholder
                                  ? addText(flag.name, helpFor(flag))->type_name(flag.placeholder)
                                  : command.add_flag(name == "--gray" ? "--gray,--grey" : name)
                                        ->description(flag.help);
        option->group(group);
        if (name == "--stencil") {
            command.add_option("--param", "Set a parameter of the stencil. Repeatable")
                ->type_name("NAME=VALUE")
                ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
                ->needs(option)
                ->group(group);
        }
    }
    command.get_option("--size")->excludes("--scale");
}

void ignoreLetterCase(CLI::App& command)
{
    command.ignore_case();
    for (CLI::Option* option : command.get_options())
        option->ignore_case();
    for (CLI::App* subcommand : command.get_subcommands({}))
        ignoreLetterCase(*subcommand);
}

Recipe recipeFrom(const CLI::App& command, const RecipeRules& rules)
{
    const Recipe recipe{stepsFrom(command, rules),
                        parseArrays(command.get_option("--array")->results())};
    return rules.isTyped ? withKernelsRead(recipe) : recipe;
}

bool givesSteps(const CLI::App& command)
{
    return command.count("--steps") > 0 || !stepsFor(flagsGivenTo(command)).empty();
}

Recipe defaultRecipe()
{
    return {stepsFor(withDefaultSteps({}))};
}

std::string optionText(const Recipe& recipe)
{
    std::string text = stepOptionText(recipe.steps);
    for (const auto& [name, array] : recipe.arrays)
        text.append(text.empty() ? "" : " ")
            .append("--array '" + name + "=" + escapedPath(array.file) + "'");
    return text;
}

Recipe parseRecipe(const std::string& options, const std::vector<OtherOption>& others,
                   const RecipeRules& rules)
{
    CLI::App parser;
    parser.set_help_flag();
    addRecipeOptions(parser);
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
    return recipeFrom(parser, rules);
}

} // namespace slicewise
