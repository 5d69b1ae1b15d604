#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/report/figures.h"

#include <QJsonObject>
#include <fmt/core.h>

namespace slicewise {

int runInfo(const Arguments& arguments)
{
    if (arguments.backend == Backend::Cuda)
        openDevice(
            arguments.backend); // Asking for CUDA fails in every command where there is none.
    const SourcePointer source = openSource(arguments.input, arguments.slices);
    const StackInfo& info = source->info();
    const Shape& shape = info.shape;
    const std::string type = pixelTypeNames.nameOf(shape.type);
    printWarnings(info);
    if (arguments.json) {
        printResult(QJsonObject{
            {"format", QString::fromStdString(info.format)},
            {"width", shape.width},
            {"height", shape.height},
            {"planes", info.planes},
            {"samples", shape.samples},
            {"dtype", QString::fromStdString(type)},
            {"axes", QJsonObject{{"c", info.axes.c}, {"z", info.axes.z}, {"t", info.axes.t}}},
        });
        return 0;
    }
    printResult(fmt::format(
        "Input    {}\nFormat   {}\nSize     {} x {}\nPlanes   {} (c {}, z {}, t {})\n"
        "Samples  {}\nType     {}\nPixels   {}\n",
        arguments.input, info.format, shape.width, shape.height, info.planes, info.axes.c,
        info.axes.z, info.axes.t, shape.samples, type, bytesText(shape.bytes() * info.planes)));
    return 0;
}

} // namespace slicewise
