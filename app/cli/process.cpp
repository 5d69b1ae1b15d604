#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/io/output_file.h"
#include "app/io/plane_writer.h"
#include "app/report/figures.h"
#include "app/workspace/stack_run.h"

#include <fmt/core.h>

namespace slicewise {

int runProcess(const Arguments& arguments)
{
    const Strategy strategy = strategyNamed(arguments.strategy);
    const WriterOpener openWriter = writerFor(arguments.output);
    const SourcePointer source = openSource(arguments.input, arguments.slices);
    refuseToReplaceInput(arguments.output, arguments.input);
    const StackInfo& info = source->info();
    printWarnings(info);

    // Channels are never reduced together.
    const int parts = arguments.recipe.reduces() ? info.axes.c : 1;
    const OutputRequest request{arguments.output, arguments.force,
                                plan(arguments.recipe, info.shape).output,
                                arguments.recipe.reduces() ? parts : info.planes};
    const auto writer = openWriter(request);
    const auto device = openDeviceAloud(arguments.backend);
    for (int part = 0; part < parts; ++part) {
        StackRun run(*device, parts > 1 ? channelOf(source, part) : source, arguments.recipe,
                     strategy);
        for (ProgressLine progress; !run.isDone();) {
            run.step(*writer, std::chrono::milliseconds(50));
            if (const int done = info.planes / parts * part + run.planesDone(); progress.isDue())
                progress.show(fmt::format("Slice {} of {}", done, info.planes));
        }
        run.finish(*writer);
    }
    writer->commit();
    printResult(fmt::format("Wrote {}: {} of {}.\n", arguments.output,
                            countText(request.planes, "plane"), describe(request.shape)));
    return 0;
}

} // namespace slicewise
