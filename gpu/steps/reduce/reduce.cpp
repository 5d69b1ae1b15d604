#include "gpu/steps/reduce/reduce.h"

#include "gpu/recipe/planner.h"
#include "gpu/steps/convert/convert.h"

namespace slicewise {
namespace {

Stage meanOf(const Shape& sum, int planes)
{
    return {ConvertOp{planes}, sum, sum};
}

void planReduce(const Step& step, Planner& planner)
{
    const Reduction reduction = step.choice("how", reductionNames);
    const bool adds = reduction == Reduction::Sum || reduction == Reduction::Mean;
    Shape out = planner.shape();
    const bool hasCarries = adds && !isInteger(out.type); // Integers add up exactly in float64.
    if (adds && out.type != PixelType::Float32)
        out.type = PixelType::Float64;
    planner.add(ReduceOp{reduction, hasCarries}, out);
    planner.fold({{ClearOp{reduction}, out, out},
                  hasCarries,
                  reduction == Reduction::Mean ? meanOf : nullptr});
}

StepTraits traitsOfReduce(const Step& step)
{
    return {.effect = Effect::Blends,
            .reduction = step.choice("how", reductionNames),
            .along = step.choice("along", alongNames)};
}

std::vector<Word> reductionWords()
{
    std::vector<Word> words = wordsOf(reductionNames);
    std::erase_if(words, [](const Word& word) { return word.name == "none"; });
    return words;
}

// Whoever projects a time lapse of volumes mostly means to keep its time points.
std::string usualProjectionOf(const Geometry& input)
{
    return input.axes.z > 1 && input.axes.t > 1 ? "reduce(max, along=z)" : "reduce(max)";
}

} // namespace

const StepKind& reduceStep()
{
    static const StepKind kind{
        .name = "reduce",
        .help = "Fold each channel's planes into one.",
        .example = "reduce(max)",
        .arguments =
            {
                {"how", ArgumentType::Choice, "What each pixel becomes", nullptr, reductionWords()},
                {"along", ArgumentType::Choice, "The axis of a hyperstack to fold", "both",
                 wordsOf(alongNames)},
            },
        .plan = planReduce,
        .traits = traitsOfReduce,
        .exampleFor = usualProjectionOf,
    };
    return kind;
}

} // namespace slicewise
