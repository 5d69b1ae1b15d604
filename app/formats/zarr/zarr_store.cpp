// Puts boxes of an array together from its chunks, and keeps those that later boxes will need.

#include "app/formats/zarr/zarr_store.h"

#include "app/formats/arrays/copy_slab.h"
#include "app/formats/zarr/chunk_files.h"
#include "app/io/parallel.h"
#include "gpu/core/host_machine.h"

#include <bit>

namespace slicewise {
namespace {

// A piece is what is kept of a chunk: all of it, or as many of its planes as fit in memory together
// with those of the chunks beside it.
class ZarrStore final : public ArrayStore {
public:
    ZarrStore(ZarrArray array, std::vector<std::size_t> planeAxes, bool hasAllChunks)
        : m_files(std::move(array), hasAllChunks), m_planeAxes(std::move(planeAxes))
    {
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        const Request request = requestFor(slab);
        const auto count = static_cast<int>(productOf(request.chunks));
        // Readers of neighbouring planes want the same chunks. Each first takes those that no other
        // is decoding, so that they share the work.
        std::vector<std::shared_ptr<CachedChunk>> awaited(count);
        inParallel(count, [&](int i) {
            const Slab piece = pieceOf(request, i);
            auto entry = request.isKept ? m_pieces.entryFor(piece, request.mostCached)
                                        : std::make_shared<CachedChunk>();
            if (std::unique_lock lock(entry->lock, std::try_to_lock); lock)
                take(*entry, std::move(lock), piece, request, to);
            else
                awaited[i] = entry;
        });
        for (int i = 0; i < count; ++i) {
            if (const auto entry = std::exchange(awaited[i], nullptr))
                take(*entry, std::unique_lock(entry->lock), pieceOf(request, i), request, to);
        }
    }

private:
    struct Request {
        Slab slab;
        Extents chunks; // How many it touches along each axis.
        Extents piece;
        bool isKept = false;
        std::size_t mostCached = 0;
    };

    const ZarrArray& array() const { return m_files.array(); }

    Request requestFor(const Slab& slab) const
    {
        constexpr std::size_t forPanning = 128 << 20;
        const Extents& chunk = array().chunk;
        Request request{slab, Extents(chunk.size()), chunk};
        auto layerBytes = static_cast<double>(array().valueBytes());
        for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
            const std::uint64_t last = slab.start[axis] + slab.lengths[axis] - 1;
            request.chunks[axis] = last / chunk[axis] - slab.start[axis] / chunk[axis] + 1;
            if (std::ranges::count(m_planeAxes, axis) == 0) {
                layerBytes *= double(request.chunks[axis]) * double(chunk[axis]);
                request.isKept = request.isKept || slab.lengths[axis] < array().shape[axis];
            }
        }
        // A plane along one axis comes again only after all those along the faster axes.
        double keptBytes = 0;
        for (const std::size_t axis : m_planeAxes) {
            const auto fitting = static_cast<std::uint64_t>(double(m_budget) / layerBytes);
            if (fitting < std::min(chunk[axis], array().shape[axis]))
                request.piece[axis] = std::bit_floor(std::max<std::uint64_t>(fitting, 1));
            if (const auto depth = std::min(request.piece[axis], array().shape[axis]); depth > 1)
                keptBytes = layerBytes * double(depth);
            layerBytes *= double(array().shape[axis]);
        }
        request.isKept = request.isKept || keptBytes > 0;
        request.mostCached =
            std::max(std::min(forPanning, m_budget), static_cast<std::size_t>(2 * keptBytes));
        if (productOf(request.chunks) > mostChunksInPlane)
            array().metadataFile->fail("its chunks are so small that a plane has over 16,777,216");
        return request;
    }

    Slab pieceOf(const Request& request, std::uint64_t number) const
    {
        const Extents& chunk = array().chunk;
        Slab piece{Extents(chunk.size()), request.piece};
        for (std::size_t axis = chunk.size(); axis-- > 0; number /= request.chunks[axis]) {
            const std::uint64_t wanted = request.slab.start[axis];
            const std::uint64_t within = wanted % chunk[axis];
            const std::uint64_t skipped = within - within % request.piece[axis];
            piece.start[axis] =
                wanted - within + number % request.chunks[axis] * chunk[axis] + skipped;
            piece.lengths[axis] = std::min(request.piece[axis], chunk[axis] - skipped);
        }
        return piece;
    }

    ChunkBytes load(const Slab& piece, std::size_t mostCached) const
    {
        Extents start = piece.start;
        std::uint64_t first = 0;
        for (std::size_t axis = 0; axis < start.size(); ++axis) {
            const std::uint64_t within = start[axis] % array().chunk[axis];
            start[axis] -= within;
            first += within * array().chunkStrides[axis];
        }
        ChunkBytes whole = m_files.read(start, mostCached);
        if (whole.size == 0 || piece.lengths == array().chunk)
            return whole;
        ChunkBytes part(productOf(piece.lengths) * array().valueBytes());
        copySlab(&whole.data[first * array().valueBytes()], array().chunkStrides, part.data.get(),
                 stridesOf(piece.lengths, false), piece.lengths, array().valueBytes());
        return part;
    }

    // Copies what the request wants of the piece, and loads that first if it must.
    void take(CachedChunk& entry, std::unique_lock<std::mutex> lock, const Slab& piece,
              const Request& request, std::byte* to) const
    {
        if (!entry.isLoaded) {
            entry.bytes = load(piece, request.mostCached);
            entry.isLoaded = true;
            if (request.isKept)
                m_pieces.noteLoaded(piece, entry.bytes.size, request.mostCached);
        }
        lock.unlock();
        const Slab& slab = request.slab;
        const bool isMissing = entry.bytes.size == 0;
        const Extents toStrides = stridesOf(slab.lengths, false);
        const Extents strides = isMissing                        ? Extents(toStrides.size())
                                : piece.lengths == array().chunk ? array().chunkStrides
                                                                 : stridesOf(piece.lengths, false);
        const std::byte* from = isMissing ? array().fill.data() : entry.bytes.data.get();
        Extents lengths(strides.size());
        for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
            const std::uint64_t first = std::max(slab.start[axis], piece.start[axis]);
            lengths[axis] = std::min(slab.start[axis] + slab.lengths[axis],
                                     piece.start[axis] + piece.lengths[axis])
                            - first;
            from += (first - piece.start[axis]) * strides[axis] * array().valueBytes();
            to += (first - slab.start[axis]) * toStrides[axis] * array().valueBytes();
        }
        copySlab(from, strides, to, toStrides, lengths, array().valueBytes());
    }

    static constexpr std::uint64_t mostChunksInPlane = 1 << 24;

    ChunkFiles m_files;
    std::vector<std::size_t> m_planeAxes;
    std::size_t m_budget = std::clamp<std::size_t>(availableMemory() / 16, 32 << 20, 1 << 30);
    ChunkCache m_pieces;
};

} // namespace

NewSource openZarrArray(ZarrArray array, const ArrayAxes& axes, const Rescale& rescale,
                        bool hasAllChunks)
{
    const ArrayLayout layout{.axes = axes, .type = array.type, .rescale = rescale, .isTiled = true};
    const FilePointer file = array.metadataFile;
    return openArray(
        "zarr", file, layout,
        std::make_unique<ZarrStore>(std::move(array), planeAxesOf(layout), hasAllChunks));
}

} // namespace slicewise
