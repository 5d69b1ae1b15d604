#include "gpu/steps/convert/convert.h"

#include "gpu/analysis/operations.h"
#include "gpu/recipe/planner.h"

namespace slicewise {
namespace {

// A stack of one value has no range. It gets one that starts at that value.
Interval extremesIn(std::span<const double> known)
{
    if (known.empty() || known[0] > known[1])
        return {0, 1};
    const double low = known[0];
    return {low, known[1] > low ? known[1] : std::max(low + 1, std::nextafter(low, INFINITY))};
}

RangeMapOp mapOnto(PixelType type, const Interval& from)
{
    const auto to = isInteger(type) ? integerRange<double>(type) : Range<double>{0, 1};
    const double unit = std::max(std::abs(from.low), std::abs(from.high)) > 1e290 ? 0x1p-40 : 1;
    return {{unit, from.low * unit, from.high * unit - from.low * unit, to.low, to.high - to.low}};
}

void planConvert(const Step& step, Planner& planner)
{
    Shape out = planner.shape();
    out.type = step.is("type", "same") ? planner.inputType() : step.choice("type", pixelTypeNames);
    const auto* range = step.find<Interval>("range");
    if (range || step.is("range", "auto"))
        planner.add(mapOnto(out.type, range ? *range : extremesIn(planner.findings())), out)
            .usesFloat64 = true;
    else if (out.type != planner.shape().type)
        planner.add(ConvertOp{}, out);
}

void planExtremes(const Step& /*step*/, Planner& planner)
{
    const int samples = planner.shape().samples;
    const int colours = samples == 2 || samples == 4 ? samples - 1 : samples; // Without alpha.
    planner.add(TallyOp{{0, colours}}, TallyOp::outputFor(planner.shape()));
}

StepTraits traitsOfConvert(const Step& step)
{
    const bool maps = step.value("range").index() != 0;
    return {.isProportional =
                !maps
                && (step.is("type", "same") || !isInteger(step.choice("type", pixelTypeNames))),
            .mayFollowLevels = true,
            .mayLoseValues = true,
            .wholeStackArgument = step.is("range", "auto") ? "range" : nullptr};
}

std::vector<Word> typeWords()
{
    std::vector<Word> words = wordsOf(pixelTypeNames);
    words.insert(words.begin(), {"same"});
    return words;
}

} // namespace

const StepKind& convertStep()
{
    static const StepKind kind{
        .name = "convert",
        .help = "Change the type, rounding and clipping as MATLAB does.",
        .example = "convert(same)",
        .arguments =
            {
                {"type", ArgumentType::Choice, "The new type. same is that of the recipe's input",
                 nullptr, typeWords()},
                {.name = "range",
                 .type = ArgumentType::Range,
                 .help = "The values that become an integer type's ends, or 0 and 1. auto takes "
                         "each channel's extremes over the stack",
                 .fallback = Argument::optional,
                 .words = {{"auto"}},
                 .example = "0:4095"},
            },
        .plan = planConvert,
        .traits = traitsOfConvert,
        .prepass = {planExtremes,
                    [](const Plane& tallies, std::span<const double>, std::vector<double>& known) {
                        addExtremes(tallies, known);
                    },
                    [](std::span<const double> known) { return Value(extremesIn(known)); }},
    };
    return kind;
}

} // namespace slicewise
