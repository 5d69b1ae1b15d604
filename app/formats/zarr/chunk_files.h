#pragma once

#include "app/formats/zarr/chunk_cache.h"
#include "app/formats/zarr/zarr_array.h"

namespace slicewise {

// Reads and decodes the chunks of an array, from files of their own or from shards.
class ChunkFiles {
public:
    // If the array is known to have all its chunks, a missing one is an error.
    ChunkFiles(ZarrArray array, bool hasAllChunks);

    const ZarrArray& array() const { return m_array; }

    // The chunk that starts at that index of the array, or no bytes if it was never written. Any
    // thread may call this. Throws InputError.
    ChunkBytes read(const Extents& start, std::size_t mostCached) const;

private:
    struct Range {
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    std::optional<Range> rangeInShard(const InputFile& shard, const Extents& place,
                                      const Extents& start, std::size_t mostCached) const;
    void requireUnchanged(const InputFile& file) const;

    ZarrArray m_array;
    bool m_hasAllChunks;
    std::filesystem::file_time_type m_opened = std::filesystem::file_time_type::clock::now();
    ChunkCache m_indices;
};

} // namespace slicewise
