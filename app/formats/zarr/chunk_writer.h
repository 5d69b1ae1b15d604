#pragma once

#include "app/io/plane_writer.h"
#include "gpu/core/arithmetic.h"

#include <functional>
#include <mutex>

namespace slicewise {

// How an OME-Zarr image is laid out. Chunks are one plane deep and levels shrink only planes, so
// that any planes can be written apart from the others.
struct ZarrImageLayout {
    static constexpr int longestChunkSide = 1024;

    // The stack is the whole one, of which the request may be a part.
    ZarrImageLayout(StackInfo whole, const OutputRequest& request);

    int channels() const { return stack.axes.c * stack.shape.samples; }
    const char* compressor() const { return packsTightly ? "zstd" : "lz4"; }
    Shape chunkOf(std::size_t level) const;

    StackInfo stack;
    std::vector<Shape> levels;
    bool areLevelsGiven; // By the recipe. Otherwise each is made here, from the one before.
    bool packsTightly;
};

// The lowest and highest finite value of each channel.
using ChannelRanges = std::vector<Range<double>>;

// Turns planes into the compressed chunks of all levels.
class ChunkWriter {
public:
    // Gets a file's path within the store. Several threads call it at once.
    using Put = std::function<void(const std::string& name, std::span<const std::byte> bytes)>;

    // The planes that come fill a box of those axes, which starts at that position.
    ChunkWriter(const ZarrImageLayout& layout, const Axes& box, const Position& first, Put put);

    void write(const Batch& planes);
    const ChannelRanges& ranges() const { return m_ranges; }

private:
    void writeLevel(const Plane& plane, std::size_t level, const Position& at);
    void writeChunk(const Plane& plane, std::size_t level, const Position& at, int number);

    const ZarrImageLayout& m_layout;
    Axes m_box;
    Position m_first;
    Put m_put;
    std::int64_t m_written = 0;
    std::mutex m_mutex;
    ChannelRanges m_ranges;
};

} // namespace slicewise
