#include "app/formats/zarr/chunk_writer.h"

#include "app/io/convert.h"
#include "app/io/halve.h"
#include "app/io/parallel.h"
#include "gpu/core/error.h"

#include <blosc.h>
#include <fmt/core.h>

#include <cmath>

namespace slicewise {

ZarrImageLayout::ZarrImageLayout(StackInfo whole, const OutputRequest& request)
    : stack(std::move(whole)),
      levels(request.levels),
      areLevelsGiven(!levels.empty()),
      packsTightly(request.deflates)
{
    constexpr int longestSideOfLast = 256;
    if (areLevelsGiven)
        return;
    levels = {stack.shape};
    while (std::max(levels.back().width, levels.back().height) > longestSideOfLast)
        levels.push_back(halfOf(levels.back()));
}

Shape ZarrImageLayout::chunkOf(std::size_t level) const
{
    return {std::min(levels[level].width, longestChunkSide),
            std::min(levels[level].height, longestChunkSide), 1, stack.shape.type};
}

ChunkWriter::ChunkWriter(const ZarrImageLayout& layout, const Axes& box, const Position& first,
                         Put put)
    : m_layout(layout),
      m_box(box),
      m_first(first),
      m_put(std::move(put)),
      m_ranges(layout.channels(), {INFINITY, -INFINITY})
{
}

void ChunkWriter::write(const Batch& planes)
{
    const std::size_t given = m_layout.areLevelsGiven ? m_layout.levels.size() : 1;
    inParallel(planes.count, [&](int i) {
        const std::size_t number = m_written + i;
        const Position within = m_box.positionOf(static_cast<int>(number / given));
        const Position at{within.c, m_first.z + within.z, m_first.t + within.t};
        writeLevel(planes[i], number % given, at);
        HostStack last;
        for (std::size_t level = given; level < m_layout.levels.size(); ++level) {
            // A mean with a no-data value in it would look like data.
            last = halved(level == 1 ? planes[i] : last[0], m_layout.stack.noData.has_value());
            writeLevel(last[0], level, at);
        }
    });
    m_written += planes.count;
}

void ChunkWriter::writeLevel(const Plane& plane, std::size_t level, const Position& at)
{
    const Shape chunk = m_layout.chunkOf(level);
    inParallel(divideUp(plane.shape.width, chunk.width) * divideUp(plane.shape.height, chunk.height)
                   * plane.shape.samples,
               [&](int number) { writeChunk(plane, level, at, number); });
}

void ChunkWriter::writeChunk(const Plane& plane, std::size_t level, const Position& at, int number)
{
    constexpr int effort = 5;
    const Shape shape = m_layout.chunkOf(level);
    const int across = divideUp(plane.shape.width, shape.width);
    const int sample = number % plane.shape.samples;
    const int column = number / plane.shape.samples % across;
    const int row = number / plane.shape.samples / across;
    const int channel = at.c * plane.shape.samples + sample;
    PixelBox box{column * shape.width, row * shape.height};
    box.width = std::min(shape.width, plane.shape.width - box.left);
    box.height = std::min(shape.height, plane.shape.height - box.top);

    // Chunks at the plane's edge have their full size too.
    const HostStack chunk(shape, 1);
    if (box.width < shape.width || box.height < shape.height)
        std::memset(chunk[0].data, 0, shape.bytes());
    const Plane filled = cropped(chunk[0], {0, 0, box.width, box.height});
    if (plane.shape.samples == 1)
        copyPlane(cropped(plane, box), filled);
    else
        copySample(cropped(plane, box), sample, filled, 0);
    if (level == 0) {
        const Range<double> own = finiteRangeOf(filled);
        const std::scoped_lock lock(m_mutex);
        Range<double>& all = m_ranges[channel];
        all = {std::min(all.low, own.low), std::max(all.high, own.high)};
    }

    const std::size_t room = shape.bytes() + BLOSC_MAX_OVERHEAD;
    const std::unique_ptr<std::byte[]> packed(new std::byte[room]);
    const int bytes =
        blosc_compress_ctx(effort, BLOSC_SHUFFLE, sizeOf(shape.type), shape.bytes(), chunk[0].data,
                           packed.get(), room, m_layout.compressor(), 0, 1);
    if (bytes <= 0)
        throw OutputError("Blosc could not compress a chunk.");
    m_put(fmt::format("{}/{}/{}/{}/{}/{}", level, at.t, channel, at.z, row, column),
          {packed.get(), std::size_t(bytes)});
}

} // namespace slicewise
