#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/interruption.h"
#include "app/workspace/export_run.h"

#include <fmt/core.h>

#include <future>

namespace slicewise {

int runProcess(const Arguments& arguments)
{
    const Strategy strategy = strategyNamed(arguments.strategy);
    outputFormatOf(arguments.output); // A wrong name fails before a slow input is opened.
    const SourcePointer source = openSource(arguments.input);
    refuseToReplaceInput(arguments.output, arguments.input, source->info());
    printWarnings(source->info());

    OutputRequest request = planOutput(source, arguments.recipe);
    request.path = arguments.output;
    request.replaces = arguments.force;
    request.deflates = arguments.compress;
    printMessage(fmt::format("Writing {}: {}.", request.path, sizeText(request)));
    const Interruption interruption;
    const auto writer = openWriter(request);

    // Starting CUDA can take longer than a copy, which computes nothing.
    const bool sparesCuda =
        !arguments.recipe.hasSteps() && arguments.device.backend == Backend::Auto
        && arguments.strategy == Arguments().strategy && arguments.device.card == 0;
    const auto device = openDeviceAloud(sparesCuda ? Backend::Cpu : arguments.device);
    auto whyCpu =
        sparesCuda ? std::async(std::launch::async, whyNoCuda) : std::future<std::string>();

    ExportRun run(*device, source, arguments.recipe, strategy, *writer);
    for (ProgressLine progress; !run.step(std::chrono::milliseconds(50));) {
        if (interruption.hasHappened())
            return 1;
        if (progress.isDue())
            progress.show(run.progress().text());
    }
    if (whyCpu.valid())
        printFallback(whyCpu.get());
    printResult(fmt::format("Wrote {}: {}.\n", request.path, planesText(request.stack)));
    return 0;
}

} // namespace slicewise
