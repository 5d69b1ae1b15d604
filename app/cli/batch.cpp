// process, with {name} in its output.

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/interruption.h"
#include "app/stream/batch_run.h"
#include "gpu/lab/units.h"

#include <fmt/core.h>

#include <set>

namespace slicewise {
namespace {

// With --part, each part takes every Nth file whole.
std::vector<BatchItem> itemsOf(const Arguments& arguments)
{
    std::vector<BatchItem> items = planBatch(arguments.input, arguments.output);
    const PartNumber part = arguments.part.value_or(PartNumber());
    int next = 0;
    std::erase_if(items, [&](const BatchItem&) { return next++ % part.count != part.index; });
    return items;
}

// Notes are mostly about the format, and so the same for every file.
void report(const BatchOutcome& outcome, const BatchProgress& progress,
            std::set<std::string>& noted)
{
    const std::string place = fmt::format("[{}/{}]", progress.done(), progress.files);
    const std::string& input = outcome.item.input.paths[0];
    for (const std::string& warning : outcome.warnings)
        printMessage(fmt::format("warning: {}: {}", input, warning));
    for (const std::string& note : outcome.notes) {
        if (noted.insert(note).second)
            printMessage(fmt::format("note: {}: {}", input, note));
    }
    if (outcome.kind == BatchOutcome::Kind::Failed)
        printMessage(fmt::format("{} {} failed.", place, input));
    else if (outcome.kind == BatchOutcome::Kind::Skipped)
        printResult(fmt::format("{} Skipped {}: it is up to date.\n", place, outcome.item.output));
    else
        printResult(fmt::format("{} Wrote {}: {}.\n", place, outcome.item.output, outcome.text));
}

} // namespace

int runBatch(const Arguments& arguments)
{
    Destination destination = destinationOf(arguments);
    destination.part.reset();
    requireSound(destination);
    std::unique_ptr<Device> device;
    const auto openDevice = [&]() -> Device& {
        const bool isOnCpu =
            sparesCuda(arguments, arguments.recipe) && !writerFor(arguments.output).isMovie;
        return *(device = openDeviceAloud(isOnCpu ? Backend::Cpu : arguments.device));
    };
    const Interruption interruption;
    BatchRun run(openDevice, itemsOf(arguments), arguments.recipe,
                 strategyNamed(arguments.strategy), destination);
    std::vector<BatchOutcome> failures;
    std::set<std::string> noted;
    while (!run.isDone()) {
        std::optional<BatchOutcome> outcome;
        for (ProgressLine line; !(outcome = run.advance(std::chrono::milliseconds(50)));) {
            if (interruption.hasHappened())
                return 1;
            if (line.isDue())
                line.show(run.progress().text());
        }
        report(*outcome, run.progress(), noted);
        if (outcome->kind == BatchOutcome::Kind::Failed)
            failures.push_back(*outcome);
        if (interruption.hasHappened())
            return 1;
    }
    printResult(fmt::format("{}: {}.\n", countText(run.progress().files, "file"),
                            run.progress().summary()));
    for (const BatchOutcome& failure : failures)
        printMessage(fmt::format("Failed: {}: {}", failure.item.input.paths[0], failure.text));
    return failures.empty() ? 0 : 1;
}

} // namespace slicewise
