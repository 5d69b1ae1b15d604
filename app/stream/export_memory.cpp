#include "app/stream/export_memory.h"

#include "app/stream/ordered_planes.h"
#include "app/stream/result_queue.h"
#include "gpu/engine/pipeline.h"

namespace slicewise {

Shape largestShapeOf(const PlaneSource& source)
{
    Shape largest = source.info().shape;
    for (int i = 1; source.info().isRagged && i < source.info().planes; ++i)
        largest = source.shape(i).bytes() > largest.bytes() ? source.shape(i) : largest;
    return largest;
}

double writerBytesFor(const OutputRequest& request)
{
    const auto planeBytes = static_cast<double>(request.stack.shape.bytes());
    const OutputFormat format = outputFormatOf(request.path);
    if (format == OutputFormat::Png || format == OutputFormat::PngFolder)
        return 3 * planeBytes;        // A QImage, its encoding, and a copy of that.
    if (format == OutputFormat::Tiff) // Converting, splitting and deflating each take a copy.
        return planeBytes
               * (request.changesType + (request.stack.shape.samples > 1) + request.deflates);
    return format == OutputFormat::Mat ? planeBytes : 0; // Its plane is transposed first.
}

void requireMemoryToExport(Device& device, const PlaneSource& source, const Recipe& recipe,
                           const Strategy& strategy, int results, double writerBytes)
{
    const Shape largest = largestShapeOf(source);
    const Shape output = plan(recipe, largest).output;

    MemoryNeed need{.onHost = OrderedPlanes::bytesFor(source) + writerBytes};
    if (recipe.hasSteps()) {
        need += Pipeline(device, recipe, strategy)
                    .memoryFor(largest, source.info().planes, Place::Host);
        need +=
            ResultQueue::memoryFor(device, output.bytes(), std::int64_t(results) * recipe.pyramid);
    }
    requireFreeMemory(device, need, [&] { return describeWork(largest, output); });
}

} // namespace slicewise
