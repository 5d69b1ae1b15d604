#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/io/output_file.h"
#include "app/report/comparison_report.h"
#include "app/report/json_field.h"
#include "app/saved/comparison_file.h"
#include "app/saved/comparison_labels.h"
#include "app/saved/saved_json.h"
#include "app/stream/export_plan.h"
#include "app/stream/file_arrays.h"
#include "app/stream/open_stack.h"
#include "gpu/core/host_machine.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"
#include "gpu/lab/budget.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/race_memory.h"
#include "gpu/lab/sweep.h"
#include "gpu/lab/verdict.h"

#include <QJsonObject>
#include <fmt/core.h>

#include <list>
#include <set>

namespace slicewise {
namespace {

std::vector<Strategy> parseStrategies(const std::string& names)
{
    if (isWord(names, "all"))
        return {allStrategies().begin(), allStrategies().end()};
    if (isWord(names, "grids"))
        return {gridStrategies().begin(), gridStrategies().end()};
    std::vector<Strategy> strategies;
    for (const std::string_view name : splitText(names, ","))
        strategies.push_back(strategyNamed(name));
    return strategies;
}

std::list<ComparisonFile> openOutputs(const Arguments& arguments, const StackInfo& stack)
{
    std::list<ComparisonFile> files;
    std::set<std::filesystem::path> targets;
    for (const auto& [path, format] :
         {std::pair(arguments.savePath, savedFormatOf(arguments.savePath)),
          std::pair(arguments.csvPath, ComparisonFormat::Csv),
          std::pair(arguments.tracePath, ComparisonFormat::Trace)}) {
        if (path.empty())
            continue;
        refuseToReplaceInput(path, arguments.input, stack);
        refuseToReplaceFilesOf(arguments.recipe, path);
        if (!targets.insert(resolvedOutput(path)).second)
            failToWrite(path, "it is named for two outputs. Give each a file of its own");
        files.emplace_back(path, format, arguments.force);
    }
    return files;
}

// Throws a DeviceError unless at least one lane fits beside the planes that it would race on.
void requireRoomToRace(Device& device, const Recipe& recipe, std::span<const Strategy> strategies,
                       const PlaneSource& source, std::size_t mostBytes)
{
    const Shape& shape = source.info().shape;
    const int count = std::min(countAlike(source, 0, mostBytes), HostSlices::mostPlanes);
    // The stack's cache holds the first plane once more.
    const MemoryNeed planes{.onHost = static_cast<double>(shape.bytes()) * (count + 1)};
    const auto problems = whyLanesCannotRun(device, recipe, strategies, shape, count, planes);
    if (std::ranges::count(problems, std::string()) == 0)
        throw DeviceError("The strategy " + strategies[0].name + " cannot run here. "
                          + problems[0]);
}

// It stops before a round that would end too late, since every lane must have had as many.
Comparison runRace(Race race, Seconds allowance)
{
    double roundBegan = 0;
    for (ProgressLine progress; !race.isConclusive();) {
        const int rounds = race.rounds();
        race.advance(commandSlot);
        if (race.rounds() > rounds) {
            const double took = race.elapsed() - std::exchange(roundBegan, race.elapsed());
            if (race.hasSamples() && race.elapsed() + 1.5 * took > allowance.count())
                break;
        }
        if (progress.isDue())
            progress.show(fmt::format("Measuring: {} of {} samples or more",
                                      std::max(0, rounds - 1), leastSamples));
    }
    Comparison comparison = race.comparison();
    comparison.hasEnded = true;
    return comparison;
}

Sweep runSweep(Sweeper sweeper)
{
    for (ProgressLine progress; !sweeper.sweep().isComplete;) {
        sweeper.advance();
        if (progress.isDue())
            progress.show(fmt::format("Sweeping: point {}", sweeper.sweep().points.size() + 1));
    }
    return sweeper.sweep();
}

Comparison measure(const Arguments& arguments, std::list<ComparisonFile>& outputs)
{
    const auto start = Clock::now();
    const std::vector<Strategy> strategies = parseStrategies(plainText(arguments.strategies));
    if (arguments.sweep)
        requireSweepable(arguments.recipe, *arguments.sweep);
    const std::size_t mostBytes = mostBytesToRace(arguments.budget);
    std::unique_ptr<Device> device;
    Recipe opened;
    // All that can refuse the race comes before its planes are read.
    const OpenStack stack(arguments.input, mostBytes, [&](const SourcePointer& source) {
        printWarnings(source->info());
        opened = withArraysOpened(arguments.recipe, source);
        outputs = openOutputs(arguments, source->info());
        device = openDeviceAloud(arguments.device);
        requireRoomToRace(*device, opened, strategies, *source, mostBytes);
    });
    const Recipe recipe = stack.fitted(opened);
    const Slices held = stack.slicesFor(recipe);
    const Ceilings ceilings = measureCeilings(*device);

    // A twentieth is kept for the report and the exit. A slow start leaves the race half at least.
    const Seconds usable =
        std::max(0.95 * arguments.budget, Seconds(secondsSince(start)) + arguments.budget / 2);
    const auto left = [&] { return usable - Seconds(secondsSince(start)); };
    const double share = arguments.sweep ? 0.4 : 1;
    // The least samples get two thirds of the time, and the rest is for noise.
    const Slices slices = slicesWithin(share * left() * 2 / 3, *device, recipe, strategies, held);
    Comparison comparison = runRace({*device, recipe, strategies, slices}, share * left());
    comparison.ceilings = ceilings;
    if (arguments.sweep)
        comparison.sweep =
            runSweep({*device, recipe, strategies, slices, *arguments.sweep, left()});
    comparison = labelled(std::move(comparison), stack, recipe);
    if (arguments.budget != Arguments().budget)
        comparison.command += fmt::format(" --seconds {}", arguments.budget.count());
    return comparison;
}

// Nothing unless the input is JSON.
std::optional<Comparison> savedComparison(const Arguments& arguments)
{
    const std::string& path = arguments.input.paths[0];
    const auto json = arguments.input.paths.size() == 1 && !arguments.input.options.raw
                          ? readJson(path)
                          : std::nullopt;
    if (!json)
        return std::nullopt;
    if (JsonField(*json)["slicewise_workspace"].isThere())
        refuseSavedFile(path);
    if (!arguments.measuringOption.empty())
        throw UsageError(arguments.measuringOption + " is for a new race, and \"" + path
                         + "\" is a saved one.");
    Comparison comparison = readComparison(*json, path);
    printMessage(fmt::format("This is a recording, measured on {} on {}.", comparison.device,
                             comparison.date.substr(0, 10)));
    return comparison;
}

} // namespace

// No more is read than a slow disk would give within the budget.
std::size_t mostBytesToRace(Seconds budget)
{
    constexpr double bytesPerSecond = 128 << 20;
    return std::min(availableMemory() / 4,
                    static_cast<std::size_t>(budget.count() * bytesPerSecond));
}

void refuseSavedFiles(const Input& input)
{
    for (const std::string& path : input.paths)
        refuseSavedFile(path);
}

int runCompare(const Arguments& arguments)
{
    std::list<ComparisonFile> outputs;
    const std::optional<Comparison> saved = savedComparison(arguments);
    if (saved)
        outputs = openOutputs(arguments, {});
    const Comparison comparison = saved ? *saved : measure(arguments, outputs);
    if (arguments.json)
        printResult(comparisonJson(comparison, Detail::Figures));
    else
        printResult(comparisonTable(comparison));
    for (ComparisonFile& output : outputs)
        output.save(comparison);
    return judge(comparison).identical ? 0 : 1;
}

} // namespace slicewise
