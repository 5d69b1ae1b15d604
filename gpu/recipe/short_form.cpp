#include "gpu/recipe/short_form.h"

namespace slicewise {
namespace {

constexpr std::array flagTable{
    Flag{"--gray", "gray", nullptr, nullptr, "Turn colour to grey"},
    Flag{"--scale", "resize", "scale", "S", "Resize by a factor"},
    Flag{"--size", "resize", "size", "WxH", "Resize to a size"},
    Flag{"--method", "resize", "method", "NAME", "Filter", "--scale or --size"},
    Flag{"--no-antialias", "resize", "antialias", nullptr, "Do not widen the filter when shrinking",
         "--scale or --size"},
    Flag{"--smooth", "smooth", "sigma", "SIGMA", "Gaussian smoothing, in pixels"},
    Flag{"--stencil", "stencil", "expression", "EXPR",
         "An expression of pixels I(dy,dx), such as '(I(0,0)/S + I(-S,-S))/2'"},
    Flag{"--edges", "edges", "mode", "NAME", "Sobel edges", nullptr, true},
    Flag{"--threshold", "edges", "threshold", "T|auto|stack",
         "Gradient above which a pixel is an edge", "--edges threshold or --edges thin"},
    Flag{"--border", "edges", "border", "NAME", "Outside the plane, for stencil and edges",
         "--stencil or --edges"},
    Flag{"--reduce", "reduce", "how", "NAME", "Fold each channel's slices into one", nullptr, true},
    Flag{"--along", "reduce", "along", "NAME", "The axis of a hyperstack to reduce", "--reduce"},
    Flag{"--pyramid", "pyramid", "levels", "LEVELS",
         "Follow each plane with copies of half the size, and half again"},
    Flag{"--type", "convert", "type", "TYPE", "Convert to"},
};

// Only a flag that needs no other calls for its step.
std::optional<Step> stepFrom(const ShortForm& flags, std::string_view name)
{
    Step step(*findStepKind(name));
    bool isCalledFor = false;
    for (const Flag& flag : flagTable) {
        const auto given = flags.find(flag.name);
        if (flag.step != name || given == flags.end())
            continue;
        isCalledFor = isCalledFor || !flag.needs;
        if (flag.argument)
            step.set(flag.argument, given->second);
    }
    return isCalledFor ? std::optional(step) : std::nullopt;
}

Step roundingToInputType()
{
    return Step(*findStepKind("convert")).set("type", "same");
}

bool isResize(const Step& step)
{
    return &step.kind() == findStepKind("resize");
}

// The place after the last step that decides the size of the result, or else 0.
std::size_t endOfSizing(const std::vector<Step>& steps)
{
    std::size_t end = 0;
    for (std::size_t i = 0; i < steps.size(); ++i)
        end = steps[i].isOn && (isResize(steps[i]) || steps[i].traits().fixesSize) ? i + 1 : end;
    return end;
}

} // namespace

std::span<const Flag> allFlags()
{
    return flagTable;
}

const Argument& argumentOf(const Flag& flag)
{
    return *std::ranges::find(findStepKind(flag.step)->arguments, std::string_view(flag.argument),
                              &Argument::name);
}

std::vector<Step> stepsFor(const ShortForm& flags)
{
    std::vector<Step> steps;
    const auto append = [&](std::string_view name) {
        const auto step = stepFrom(flags, name);
        if (step)
            steps.push_back(*step);
        return step.has_value();
    };
    append("resize");
    const bool findsEdges = flags.contains("--edges");
    // A stencil or edges would draw the steps between rounded values as contours.
    if (append("smooth") && !flags.contains("--stencil") && !findsEdges)
        steps.push_back(roundingToInputType());
    if (append("stencil") && flags.contains("--border"))
        steps.back().set("border", flags.at("--border"));
    // With --edges, colour turns to grey before anything else is done to it.
    if (flags.contains("--gray") || (findsEdges && !steps.empty()))
        steps.emplace(steps.begin(), *findStepKind("gray"));
    append("edges");
    append("reduce");
    if (append("pyramid") && steps.back().traits().levels == 1)
        steps.pop_back();
    append("convert");
    return steps;
}

std::optional<ShortForm> shortFormOf(const std::vector<Step>& steps)
{
    ShortForm flags;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Step& step = steps[i];
        const std::string_view name = step.kind().name;
        if (i > 0 && step == roundingToInputType()
            && &steps[i - 1].kind() == findStepKind("smooth"))
            continue;
        for (const Flag& flag : flagTable) {
            const bool isBorder = flag.name == std::string_view("--border");
            if (!flag.argument || (flag.step != name && !(isBorder && name == "stencil")))
                continue;
            const Argument& argument = argumentOf(flag);
            const Value& value = step.value(flag.argument);
            // These two decide so much of a result that they are spelled out even as defaults.
            const bool isAlwaysGiven = !flag.needs || flag.name == std::string_view("--method")
                                       || flag.name == std::string_view("--threshold");
            if (value.index() != 0 && step.applies(argument)
                && (isAlwaysGiven || value != defaultOf(argument)))
                flags[flag.name] = value;
        }
    }
    if (stepsFor(flags) != steps)
        flags["--gray"] = {};
    return stepsFor(flags) == steps ? std::optional(flags) : std::nullopt;
}

ShortForm withDefaultSteps(ShortForm flags)
{
    if (stepsFor(flags).empty()) {
        flags["--scale"] = 2.0;
        flags["--edges"] = "magnitude";
    }
    return flags;
}

Recipe withResize(Recipe recipe, const Value& scaleOrSize)
{
    std::vector<Step>& steps = recipe.steps;
    std::size_t place = endOfSizing(steps);
    if (place > 0 && isResize(steps[place - 1])) {
        --place;
    } else {
        place += place == 0 && !steps.empty() && &steps[0].kind() == findStepKind("gray");
        steps.emplace(steps.begin() + place, *findStepKind("resize"));
    }
    if (scaleOrSize.index() == 0)
        steps.erase(steps.begin() + place);
    else
        steps[place].set(std::holds_alternative<Size>(scaleOrSize) ? "size" : "scale", scaleOrSize);
    return recipe;
}

Value resizeOf(const Recipe& recipe)
{
    const std::size_t end = endOfSizing(recipe.steps);
    if (end == 0 || !isResize(recipe.steps[end - 1]))
        return {};
    const Step& resize = recipe.steps[end - 1];
    return resize.value(resize.find<Size>("size") ? "size" : "scale");
}

} // namespace slicewise
