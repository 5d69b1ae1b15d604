#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/io/output_file.h"
#include "app/report/comparison_report.h"
#include "app/workspace/comparison_file.h"
#include "app/workspace/export_plan.h"
#include "app/workspace/open_stack.h"
#include "gpu/core/host_machine.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"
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
    for (const auto& [path, format] : {std::pair(arguments.savePath, ComparisonFormat::Json),
                                       std::pair(arguments.csvPath, ComparisonFormat::Csv),
                                       std::pair(arguments.tracePath, ComparisonFormat::Trace)}) {
        if (path.empty())
            continue;
        refuseToReplaceInput(path, arguments.input, stack);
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

Comparison runRace(Race race)
{
    for (ProgressLine progress; !race.isConclusive();) {
        race.step();
        if (progress.isDue()) {
            int samples = leastSamples;
            for (const LaneResult& lane : race.comparison().lanes)
                samples = lane.runs() ? std::min(samples, lane.samples) : samples;
            progress.show(fmt::format("Measuring: {} of {} samples", samples, leastSamples));
        }
    }
    return race.comparison();
}

Sweep runSweep(Sweeper sweeper)
{
    for (ProgressLine progress; !sweeper.sweep().isComplete;) {
        sweeper.step();
        if (progress.isDue())
            progress.show(fmt::format("Sweeping: point {}", sweeper.sweep().points.size() + 1));
    }
    return sweeper.sweep();
}

} // namespace

int runCompare(const Arguments& arguments)
{
    const std::vector<Strategy> strategies = parseStrategies(plainText(arguments.strategies));
    const Recipe recipe = withDefaultSteps(arguments.recipe);
    const std::size_t mostBytes = availableMemory() / 4;
    std::list<ComparisonFile> outputs;
    std::unique_ptr<Device> device;
    // All that can refuse the race comes before its planes are read.
    const OpenStack stack(arguments.input, mostBytes, [&](const PlaneSource& source) {
        printWarnings(source.info());
        outputs = openOutputs(arguments, source.info());
        device = openDeviceAloud(arguments.device);
        requireRoomToRace(*device, recipe, strategies, source, mostBytes);
    });

    const Slices slices = stack.slicesFor(recipe);
    Comparison comparison = stack.labelled(runRace({*device, recipe, strategies, slices}), recipe);
    comparison.ceilings = measureCeilings(*device);
    if (arguments.sweep)
        comparison.sweep = runSweep({*device, recipe, strategies, slices, *arguments.sweep});

    if (arguments.json)
        printResult(comparisonJson(comparison, Detail::Figures));
    else
        printResult(comparisonTable(comparison));
    for (ComparisonFile& output : outputs)
        output.save(comparison);
    return judge(comparison).identical ? 0 : 1;
}

} // namespace slicewise
