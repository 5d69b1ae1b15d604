// Makes of a stack the pages that ImageJ can open.

#include "app/formats/tiff/imagej_channels.h"
#include "app/formats/tiff/imagej_description.h"
#include "app/formats/tiff/tiff_format.h"
#include "app/formats/tiff/tiff_writer.h"
#include "app/io/convert.h"
#include "app/io/parallel.h"
#include "gpu/core/error.h"
#include "gpu/core/host_stack.h"

#include <limits>
#include <utility>

namespace slicewise {
namespace {

// ImageJ's only colour is RGB of 8 bits.
bool needsChannels(const StackInfo& stack)
{
    const Shape& shape = stack.shape;
    return shape.samples > 1 && !stack.isRagged
           && !(shape.samples == 3 && shape.type == PixelType::UInt8);
}

OutputRequest asPages(OutputRequest request)
{
    StackInfo& stack = request.stack;
    // Without a description, only the record tells a reader that white-is-zero values are true
    // ones.
    if (!stack.record
        && (needsChannels(stack)
            || (stack.isRagged && (stack.showsInverted || stack.shape.samples > 1))))
        stack.record.emplace();
    if (!needsChannels(stack))
        return request;
    const int samples = std::exchange(stack.shape.samples, 1);
    if (stack.planes > std::numeric_limits<int>::max() / samples)
        throw UsageError("A TIFF can have up to 2,147,483,647 pages, and each sample needs one.");
    stack.record->samples = samples;
    stack.planes *= samples;
    stack.axes.c *= samples;
    return request;
}

// ImageJ's stacks are even.
TiffHeading imageJHeadingOf(const StackInfo& pages)
{
    if (pages.isRagged)
        return {};
    const bool isComposite = (pages.record && pages.record->samples > 1)
                             || (pages.metadata.hasColours() && pages.shape.samples == 1);
    return {imageJText(pages.axes, pages.calibration, isComposite), imageJBlocksFor(pages)};
}

class ImageJWriter final : public PlaneWriter {
public:
    explicit ImageJWriter(const OutputRequest& request)
        : m_type(request.stack.shape.type),
          m_splitsSamples(needsChannels(request.stack)),
          m_pages(openTiffPageWriter(asPages(request), imageJHeadingOf(asPages(request).stack)))
    {
    }

    void write(const Batch& planes) override
    {
        const Batch typed = planes.shape().type == m_type ? planes : converted(planes);
        m_pages->write(m_splitsSamples ? split(typed) : typed);
    }

    void commit() override { m_pages->commit(); }

private:
    Batch converted(const Batch& planes)
    {
        Shape shape = planes.shape();
        shape.type = m_type;
        m_converted.reserve(shape, planes.count);
        inParallel(planes.count, [&](int i) { convertPlane(planes[i], m_converted[i]); });
        return m_converted.batch().part(0, planes.count);
    }

    Batch split(const Batch& planes)
    {
        Shape shape = planes.shape();
        const int samples = std::exchange(shape.samples, 1);
        m_channels.reserve(shape, planes.count * samples);
        inParallel(planes.count * samples,
                   [&](int i) { copySample(planes[i / samples], i % samples, m_channels[i], 0); });
        return m_channels.batch().part(0, planes.count * samples);
    }

    PixelType m_type;
    bool m_splitsSamples;
    std::unique_ptr<PlaneWriter> m_pages;
    HostStack m_converted;
    HostStack m_channels;
};

std::unique_ptr<PlaneWriter> openTiffWriter(const OutputRequest& request)
{
    return std::make_unique<ImageJWriter>(request);
}

// Empty if ImageJ opens the TIFF with its values.
std::string imageJNote(const OutputRequest& request)
{
    const std::string others = " Fiji's Bio-Formats importer, tifffile and MATLAB open it.";
    const PixelType type = request.stack.shape.type;
    if (request.stack.isRagged)
        return "ImageJ opens no TIFF whose pages differ in size. tifffile and MATLAB open it.";
    if (const OutputRequest pages = asPages(request);
        needsBigTiff(pages, imageJHeadingOf(pages.stack)))
        return "ImageJ opens no BigTIFF, which this is for its size." + others;
    if (type == PixelType::Float64)
        return "ImageJ opens no float64 TIFF." + others
               + " For ImageJ, use --type float32, or convert(float32).";
    if (type == PixelType::Int32 || type == PixelType::UInt32)
        return "ImageJ changes 32-bit integers beyond 16,777,216 as it opens them. tifffile and "
               "MATLAB open them as they are.";
    return {};
}

// Converting, splitting and deflating each take a copy.
int tiffCopies(const OutputRequest& request)
{
    return request.changesType + (request.stack.shape.samples > 1) + request.deflates;
}

} // namespace

Writer tiffWriter()
{
    return {.title = "TIFF stack",
            .endings = {".tif", ".tiff"},
            .canDeflate = true,
            .holdsRaggedStacks = true,
            .keepsChannelsApart = true,
            .isForImageJ = true,
            .open = openTiffWriter,
            .note = imageJNote,
            .copiesHeld = tiffCopies};
}

} // namespace slicewise
