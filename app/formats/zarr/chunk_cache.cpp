#include "app/formats/zarr/chunk_cache.h"

#include "gpu/core/lru.h"

namespace slicewise {
namespace {

constexpr std::size_t bytesOfAnEntry = 1024; // Even of an empty one.

struct AllChunks {
    using Key = std::tuple<const ChunkCache*, Extents, Extents>;

    struct Entry {
        std::shared_ptr<CachedChunk> chunk;
        std::size_t bytes = 0;
    };

    void trimTo(std::size_t most)
    {
        while (bytes > most && entries.size() > 1)
            bytes -= entries.takeStalest().value_or(Entry()).bytes;
    }

    std::mutex mutex;
    Lru<Key, Entry> entries;
    std::size_t bytes = 0;
};

// Never destroyed, since a stack may be closed while the program exits.
AllChunks& allChunks()
{
    static auto* const all = new AllChunks;
    return *all;
}

} // namespace

ChunkCache::~ChunkCache()
{
    AllChunks& all = allChunks();
    const std::scoped_lock lock(all.mutex);
    all.entries.eraseIf([&](const AllChunks::Key& key, const AllChunks::Entry& entry) {
        const bool isOwn = std::get<0>(key) == this;
        all.bytes -= isOwn ? entry.bytes : 0;
        return isOwn;
    });
}

std::shared_ptr<CachedChunk> ChunkCache::entryFor(const Slab& box, std::size_t mostBytes) const
{
    AllChunks& all = allChunks();
    const AllChunks::Key key{this, box.start, box.lengths};
    const std::scoped_lock lock(all.mutex);
    if (const AllChunks::Entry* found = all.entries.find(key))
        return found->chunk;
    auto chunk = all.entries.put(key, {std::make_shared<CachedChunk>(), bytesOfAnEntry}).chunk;
    all.bytes += bytesOfAnEntry;
    all.trimTo(mostBytes);
    return chunk;
}

void ChunkCache::noteLoaded(const Slab& box, std::size_t bytes, std::size_t mostBytes) const
{
    AllChunks& all = allChunks();
    const std::scoped_lock lock(all.mutex);
    if (AllChunks::Entry* found = all.entries.find({this, box.start, box.lengths})) {
        found->bytes += bytes;
        all.bytes += bytes;
    }
    all.trimTo(mostBytes);
}

} // namespace slicewise
