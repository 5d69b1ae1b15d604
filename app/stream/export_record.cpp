#include "app/stream/export_record.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/io/output_file.h"
#include "gpu/recipe/flags.h"

namespace slicewise {
namespace {

// Recordings of different days may share a name and a size, so some of the bytes count too.
std::string jobOf(Input input, const StackInfo& stack, const Recipe& recipe)
{
    constexpr std::size_t sampledBytes = 1 << 16;
    std::string text = optionText(withoutIdleSteps(recipe));
    for (const Step& step : recipe.steps)
        text +=
            step.isOn && step.kernel() && step.kernel()->source ? step.kernel()->source->text : "";
    input.selection = {};
    for (const auto& [name, value] : inputOptionsOf(input))
        text += name + value;
    for (const std::string& path : stack.files)
        text += fingerprintOfFile(path);
    if (stack.files.empty())
        return fingerprintOf(text + input.name());
    const InputFile first(stack.files[0]);
    return fingerprintOf(text + first.textUpTo(0, sampledBytes)
                         + first.textUpTo(first.size() / 2, sampledBytes));
}

bool liesBeside(const std::string& output, const std::string& input)
{
    std::error_code unknown;
    return std::filesystem::equivalent(std::filesystem::absolute(output).parent_path(),
                                       std::filesystem::absolute(input).parent_path(), unknown);
}

} // namespace

std::optional<OutputRecord> recordFor(const Input& input, const StackInfo& stack,
                                      const Recipe& recipe, const OutputRequest& output,
                                      bool fitsFloat32)
{
    const Writer& writer = writerFor(output.path);
    const bool isPart = input.selection != Selection() && stack.wholeAxes;
    const bool isBeside = !stack.files.empty() && liesBeside(output.path, stack.files[0])
                          && (stack.isJoined || !writer.isBareArray);
    if (writer.writesFolder() || !(isPart || isBeside))
        return std::nullopt;
    OutputRecord record{stack.files.empty() ? "" : fingerprintOfFile(stack.files[0])};
    if (isPart) {
        record.part = {jobOf(input, stack, recipe), *stack.wholeAxes, input.selection,
                       output.stack.calibration,    recipe.levels(),  recipe.folding().last,
                       recipe.folding().along,      fitsFloat32};
    }
    return record;
}

} // namespace slicewise
