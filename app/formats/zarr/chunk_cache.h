#pragma once

#include "app/formats/arrays/array_source.h"
#include "app/formats/zarr/zarr_codecs.h"

#include <mutex>

namespace slicewise {

// Some decoded values. Whoever holds the lock and finds them missing loads them.
struct CachedChunk {
    std::mutex lock;
    bool isLoaded = false;
    ChunkBytes bytes; // Empty if the chunk was never written.
};

// One array's share of a cache that all arrays have together, so that memory stays bounded however
// many levels and stores are open. Any thread may use it.
class ChunkCache {
public:
    ChunkCache() = default;
    ~ChunkCache();
    ChunkCache(const ChunkCache&) = delete;
    ChunkCache& operator=(const ChunkCache&) = delete;

    // Finds or adds the entry for that box.
    std::shared_ptr<CachedChunk> entryFor(const Slab& box, std::size_t mostBytes) const;
    // Counts a loaded entry's bytes, and drops the stalest entries beyond mostBytes.
    void noteLoaded(const Slab& box, std::size_t bytes, std::size_t mostBytes) const;
};

} // namespace slicewise
