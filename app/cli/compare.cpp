#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/report/comparison_report.h"
#include "app/workspace/open_stack.h"
#include "gpu/core/number_text.h"
#include "gpu/lab/race.h"
#include "gpu/lab/verdict.h"

#include <QJsonObject>
#include <fmt/core.h>

namespace slicewise {
namespace {

constexpr double leastSeconds = 1; // Ten short passes would all fall within one moment's load.

std::vector<Strategy> parseStrategies(const std::string& names)
{
    if (names == "all")
        return {allStrategies().begin(), allStrategies().end()};
    std::vector<Strategy> strategies;
    for (const std::string_view name : splitText(names, ","))
        strategies.push_back(strategyNamed(name));
    return strategies;
}

} // namespace

int runCompare(const Arguments& arguments)
{
    const std::vector<Strategy> strategies = parseStrategies(arguments.strategies);
    const Recipe recipe = withDefaultSteps(arguments.recipe);
    const std::size_t hostBytes = openDevice(Backend::Cpu).device->capabilities().memoryBytes;
    const OpenStack stack(arguments.input, arguments.slices, hostBytes / 4);
    printWarnings(stack.source->info());
    const auto device = openDeviceAloud(arguments.backend);

    Race race(*device, recipe, strategies, stack.slicesFor(recipe));
    for (ProgressLine progress; !race.isComplete() || race.elapsed() < leastSeconds;) {
        race.step();
        if (progress.isDue()) {
            const int samples = std::min(race.comparison().lanes.back().samples, leastSamples);
            progress.show(fmt::format("Measuring: {} of {} samples", samples, leastSamples));
        }
    }

    const Comparison comparison = stack.labelled(race.comparison(), recipe);
    if (arguments.json)
        printResult(comparisonJson(comparison));
    else
        printResult(comparisonTable(comparison));
    return judge(comparison).identical ? 0 : 1;
}

} // namespace slicewise
