#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/interruption.h"
#include "app/io/output_file.h"
#include "app/stream/batch_plan.h"
#include "app/stream/file_arrays.h"
#include "app/stream/file_export.h"
#include "app/stream/head_start.h"
#include "app/stream/idle_steps.h"

#include <fmt/core.h>

#include <future>

namespace slicewise {
namespace {

// A part that is run again replaces its own file. True if there is nothing left for it to write.
bool settlePart(ExportPlan& job)
{
    OutputRequest& output = job.output;
    const Writer& writer = writerFor(output.path);
    const PartRecord& part = output.stack.record.value().part.value();
    makeFolderFor(output.path);
    if (writer.isWhole && writer.isWhole(output)) {
        printResult(fmt::format("{} has all its parts already.\n", output.path));
        return true;
    }
    if (output.stack.planes == 0) {
        if (writer.parts == PartsGo::IntoOneStore)
            openWriter(output)->commit();
        printResult(fmt::format("Part {} has no planes: the job does not split into {}.\n",
                                part.number.value().index, part.number.value().count));
        return true;
    }
    if (writer.parts == PartsGo::IntoFiles) {
        const auto earlier = recordOfOutput(output.path).value_or(OutputRecord()).part;
        output.replaces |= earlier && earlier->job == part.job && earlier->number == part.number;
    }
    return false;
}

} // namespace

Destination destinationOf(const Arguments& arguments)
{
    return {arguments.output,  arguments.force,           arguments.compress,
            arguments.partial, arguments.framesPerSecond, arguments.part};
}

// Starting CUDA can take longer than a copy, which computes nothing.
bool sparesCuda(const Arguments& arguments, const Recipe& recipe)
{
    return !recipe.hasSteps() && arguments.device.backend == Backend::Auto
           && arguments.strategy == Arguments().strategy && arguments.device.card == 0;
}

int runProcess(const Arguments& arguments)
{
    if (namesEachOutput(arguments.output))
        return runBatch(arguments);
    const Strategy strategy = strategyNamed(arguments.strategy);
    requireSound(destinationOf(arguments)); // A wrong name fails before a slow input is opened.
    const SourcePointer source = openSource(arguments.input);
    const Recipe recipe = withArraysOpened(arguments.recipe, source);
    ExportPlan job = planExport(arguments.input, source, recipe, destinationOf(arguments));
    const OutputRequest& request = job.output;
    for (const std::string& warning : warningsFor(*source, recipe))
        printMessage("warning: " + warning);
    if (job.share && settlePart(job))
        return 0;
    const std::string name = arguments.part
                                 ? fmt::format("part {} of {} to {}", arguments.part->index,
                                               arguments.part->count, request.path)
                                 : request.path;
    printMessage(fmt::format("Writing {}: {}.", name, sizeText(request)));
    const Interruption interruption;
    const auto writer = openWriter(request);

    const bool isOnCpu = sparesCuda(arguments, job.recipe);
    // A part does not start with the first planes.
    const bool readsEarly =
        hasCuda && !isOnCpu && arguments.device.backend != Backend::Cpu && !job.share;
    const auto early = readsEarly ? std::make_shared<HeadStart>(job.source) : nullptr;
    const auto device = openDeviceAloud(isOnCpu ? Backend::Cpu : arguments.device);
    if (early) {
        early->end();
        job.source = early;
    }
    auto whyCpu = isOnCpu ? std::async(std::launch::async, whyNoCuda) : std::future<std::string>();

    FileExport run(*device, job, strategy, *writer);
    for (ProgressLine progress; !run.advance(std::chrono::milliseconds(50));) {
        if (interruption.hasHappened())
            return 1;
        if (progress.isDue())
            progress.show(run.progress().text());
    }
    if (whyCpu.valid())
        printFallback(whyCpu.get());
    for (const std::string& finding : run.findings())
        printMessage("note: " + finding);
    for (const std::string& note : job.notes)
        printMessage("note: " + note);
    if (const std::string clipping = run.clippingText(); !clipping.empty())
        printMessage("warning: " + clipping);
    printResult(fmt::format("Wrote {}: {}.\n", name, planesText(request.stack)));
    return 0;
}

} // namespace slicewise
