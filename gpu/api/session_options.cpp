#include "gpu/api/session_options.h"

#include "gpu/core/typed_text.h"
#include "gpu/recipe/flags.h"

namespace slicewise {

SessionOptions parseSessionOptions(const std::string& text)
{
    SessionOptions options;
    bool isColumnMajor = false;
    const auto setCard = [&](const std::string& number) {
        options.device.card =
            static_cast<int>(typedWhole(number, 0, std::numeric_limits<int>::max()).value_or(-1));
        if (options.device.card < 0)
            throw UsageError("--device needs a whole number from 0 up, not \"" + number + "\".");
    };
    options.recipe = parseRecipe(
        text,
        {
            {"--backend", true,
             [&](const std::string& name) {
                 options.device.backend = parseChoice(backendNames, "--backend", name);
             }},
            {"--device", true, setCard},
            {"--column-major", false, [&](const std::string&) { isColumnMajor = true; }},
        },
        {.isTyped = true});
    options.recipe.isTransposed = isColumnMajor;
    // The planes are slices along Z, so all that are given make one fold.
    options.recipe.planesInFirstFold = std::numeric_limits<int>::max();
    const auto foldsTime = [](const Step& step) {
        return step.isOn && step.traits().along == Along::T;
    };
    if (std::ranges::any_of(options.recipe.steps, foldsTime))
        throw UsageError(
            "--along t and along=t need a hyperstack. Here, pass the planes of one reduction.");
    return options;
}

} // namespace slicewise
