#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/stream/file_arrays.h"
#include "gpu/lab/units.h"

#include <fmt/format.h>

namespace slicewise {

int runCode(const Arguments& arguments)
{
    const OpenStack stack(arguments.input, mostBytesToRace(arguments.budget));
    printWarnings(stack.source->info());
    const ProjectOrder order{arguments.output,
                             arguments.projectKind,
                             strategyNamed(arguments.strategy),
                             withArraysOpened(arguments.recipe, stack.source),
                             std::numeric_limits<int>::max(),
                             arguments.force};
    const int slices =
        writeProject(order, stack, [&] { return openDeviceAloud(arguments.device); });
    printResult(fmt::format("Wrote {}: the loop of {}{}. Its README.md says how to build it.\n",
                            order.folder, order.strategy.name,
                            order.kind == ProjectKind::Mex
                                ? " as a MEX function"
                                : ", with " + countText(slices, "slice")));
    return 0;
}

} // namespace slicewise
