#include "app/stream/export_record.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/io/output_file.h"
#include "app/stream/file_arrays.h"
#include "gpu/recipe/flags.h"
#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"

#include <fmt/core.h>

namespace slicewise {
namespace {

// Recordings of different days may share a name and a size, so some of the bytes count too.
std::string marksOf(const StackInfo& stack, const std::string& name)
{
    constexpr std::size_t sampledBytes = 1 << 16;
    std::string text;
    for (const std::string& path : stack.files)
        text += fingerprintOfFile(path);
    if (stack.files.empty())
        return text + name;
    const InputFile first(stack.files[0]);
    return text + first.textUpTo(0, sampledBytes) + first.textUpTo(first.size() / 2, sampledBytes);
}

// Parts that count their slices from different places are no parts of one result.
std::string jobOf(Input input, const PlaneSource& source, const Recipe& recipe)
{
    const Recipe running = withoutIdleSteps(recipe);
    std::string text = optionText(running);
    for (const Step& step : running.steps)
        text += step.kernel() && step.kernel()->source ? step.kernel()->source->text : "";
    for (const auto& [name, array] : running.arrays) {
        if (const auto* file = dynamic_cast<const FileArray*>(array.planes.get()))
            text += marksOf(file->source->info(), name);
    }
    if (recipe.readsSlice())
        text += std::to_string(firstPositionIn(source).z);
    input.selection = {};
    for (const auto& [name, value] : inputOptionsOf(input))
        text += name + value;
    return fingerprintOf(text + marksOf(source.info(), input.name()));
}

bool liesBeside(const std::string& output, const std::string& input)
{
    std::error_code unknown;
    const auto folderOf = [](const std::filesystem::path& path) {
        return absolute(path.has_filename() ? path : path.parent_path()).parent_path();
    };
    return equivalent(folderOf(output), folderOf(input), unknown);
}

// A store is opened by a file within it.
std::string inputPathOf(const std::string& file)
{
    const std::string folder = std::filesystem::path(file).parent_path();
    return markInFolder(folder) == file ? folder : file;
}

// Those of a folder are the sum and the latest of its files'.
std::string sizeAndTimeOf(const std::string& path)
{
    namespace fs = std::filesystem;
    std::uintmax_t bytes = 0;
    auto newest = fs::file_time_type::min();
    std::error_code unknown;
    const auto add = [&](const fs::directory_entry& entry) {
        if (entry.is_regular_file(unknown)) {
            bytes += entry.file_size(unknown);
            newest = std::max(newest, entry.last_write_time(unknown));
        }
    };
    add(fs::directory_entry(path, unknown));
    if (fs::is_directory(path, unknown)) {
        for (fs::recursive_directory_iterator entry(path, unknown); entry != end(entry);
             entry.increment(unknown))
            add(*entry);
    }
    using std::chrono::milliseconds; // Copies keep a time only as finely as their file system.
    return fmt::format(" {} {}", bytes, floor<milliseconds>(newest.time_since_epoch()).count());
}

std::string somePixelsOf(const PlaneSource& source)
{
    constexpr int side = 64;
    std::string bytes;
    for (const int plane : {0, source.info().planes / 2}) {
        const Shape shape = source.shape(plane);
        const PixelBox box{shape.width / 2, shape.height / 2,
                           std::min(side, divideUp(shape.width, 2)),
                           std::min(side, divideUp(shape.height, 2))};
        const HostStack pixels(shapeOf(box, shape), 1);
        source.readBox(plane, box, pixels[0]);
        bytes.append(reinterpret_cast<const char*>(pixels[0].data), pixels.shape().bytes());
    }
    return bytes;
}

// Each of many parts would take too long over every file of a store, so they look at some pixels.
std::string exactJobOf(const Origin& origin)
{
    const StackInfo& stack = origin.source.info();
    const Destination& destination = origin.destination;
    std::string text = jobOf(origin.input, origin.source, origin.recipe);
    for (const auto& [name, value] : inputOptionsOf(origin.input))
        text += name + value;
    text += fmt::format(" {} {} {}", destination.deflates, destination.framesPerSecond.value_or(0),
                        destination.part.value_or(PartNumber()).count);
    std::vector<const StackInfo*> stacks{&stack};
    for (const auto& [name, array] : origin.recipe.arrays) {
        if (const auto* file = dynamic_cast<const FileArray*>(array.planes.get()))
            stacks.push_back(&file->source->info());
    }
    for (const StackInfo* each : stacks) {
        for (const FileStamp& stamp : each->stamps)
            text += sizeAndTimeOf(stamp.path);
        for (const std::string& file : each->files)
            text += destination.part ? "" : sizeAndTimeOf(inputPathOf(file));
    }
    return fingerprintOf(destination.part && stack.isTiled ? text + somePixelsOf(origin.source)
                                                           : text);
}

// A kernel is named without its folder, and an array only as the steps call it. Joined parts have
// been through their own recipe first.
std::string recipeTextOf(const Origin& origin)
{
    Recipe recipe = withoutIdleSteps(origin.recipe);
    forEachFile(recipe, [](std::string& path) { path = std::filesystem::path(path).filename(); });
    std::string own = stepsText(recipe.steps);
    const auto& earlier = origin.source.info().record;
    if (!earlier || !earlier->part || earlier->recipe.empty())
        return own;
    return own.empty() ? earlier->recipe : earlier->recipe + " | " + own;
}

// Steps along Z need whole volumes, so some slices of one give no part of its result.
std::optional<PartRecord> selectedPartOf(const Origin& origin)
{
    const auto& [input, source, recipe, destination, fitsFloat32, calibration] = origin;
    const StackInfo& stack = source.info();
    if (input.selection == Selection() || !stack.wholeAxes
        || (recipe.volumes
            && (stack.axes.z != stack.wholeAxes->z || input.selection.slices != IndexRange())))
        return std::nullopt;
    PartRecord part{jobOf(input, source, recipe),
                    *stack.wholeAxes,
                    input.selection,
                    calibration,
                    recipe.levels(),
                    recipe.folding().last,
                    recipe.folding().along,
                    fitsFloat32};
    if (recipe.volumes) {
        part.whole.z = plan(recipe, stack.shape).geometry.axes.z;
        part.cut.z = {};
    }
    return part;
}

} // namespace

std::optional<OutputRecord> recordFor(const Origin& origin, const OutputRequest& output,
                                      std::optional<PartRecord> part)
{
    const StackInfo& in = origin.source.info();
    const StackInfo& out = output.stack;
    const Writer& writer = writerFor(output.path);
    if (part) {
        part->job = exactJobOf(origin);
        part->fitsFloat32 = origin.fitsFloat32;
    } else if (writer.parts != PartsGo::Nowhere) {
        part = selectedPartOf(origin);
    }
    const bool isBeside = !in.files.empty() && !writer.writesFolder()
                          && liesBeside(output.path, inputPathOf(in.files[0]));
    if (writer.isBareArray && !part && !origin.destination.isOneOfMany
        && !(isBeside && in.isJoined))
        return std::nullopt;
    OutputRecord record{.part = part, .version = SLICEWISE_VERSION, .recipe = recipeTextOf(origin)};
    if (!in.files.empty() && (isBeside || part))
        record.source = fingerprintOfFile(inputPathOf(in.files[0]));
    if (origin.destination.isOneOfMany)
        record.job = exactJobOf(origin);
    if (!out.isRagged && !(writer.turnsUpright && out.orientation != 1)) {
        record.stack = {{out.shape.width, out.shape.height, out.planes},
                        out.calibration,
                        out.metadata,
                        out.orientation,
                        out.showsInverted && !writer.turnsUpright,
                        writer.isMovie ? std::nullopt : out.noData};
    }
    return record;
}

} // namespace slicewise
