#include "app/formats/zarr/chunk_files.h"

#include "gpu/core/error.h"
#include "gpu/core/memory_need.h"

namespace slicewise {
namespace {

ChunkBytes decoded(const InputFile& file, std::uint64_t offset, std::uint64_t codedBytes,
                   std::span<const ZarrDecoder> codecs, std::size_t bytes, const std::string& what)
{
    if (offset > file.size() || codedBytes > file.size() - offset)
        file.fail("the file is cut off");
    if (codedBytes > mostCodedBytes(bytes))
        file.fail(what + " holds more bytes than the array declares");
    try {
        if (constexpr std::size_t large = 64 << 20; bytes > large)
            requireFreeHostMemory(double(bytes + codedBytes), [] { return "Unpacking"; });
        ChunkBytes coded(codedBytes);
        file.read(offset, coded.span());
        return decodeChunk(codecs, std::move(coded), bytes);
    } catch (const InputError&) {
        throw;
    } catch (const OutOfMemory&) {
        file.fail(what + " is too large for the free memory");
    } catch (const std::bad_alloc&) {
        file.fail(what + " is too large for the free memory");
    } catch (const Error& error) {
        file.fail(what + " " + error.what());
    }
}

} // namespace

ChunkFiles::ChunkFiles(ZarrArray array, bool hasAllChunks)
    : m_array(std::move(array)), m_hasAllChunks(hasAllChunks)
{
}

ChunkBytes ChunkFiles::read(const Extents& start, std::size_t mostCached) const
{
    Extents place(start.size());
    std::ranges::transform(start, m_array.perFile, place.begin(), std::divides());
    const std::string path = m_array.pathOf(place);
    // A link that leads nowhere stands for data that has not been fetched, and is no empty chunk.
    if (std::error_code cause;
        std::filesystem::symlink_status(path, cause).type() == std::filesystem::file_type::not_found
        && !m_hasAllChunks) {
        requireUnchanged(*m_array.metadataFile);
        return ChunkBytes();
    }
    const InputFile file(path);
    const auto range =
        m_array.index ? rangeInShard(file, place, start, mostCached) : Range{0, file.size()};
    ChunkBytes chunk = range ? decoded(file, range->offset, range->bytes, m_array.codecs,
                                       m_array.chunkBytes(), "a chunk")
                             : ChunkBytes();
    requireUnchanged(file);
    return chunk;
}

std::optional<ChunkFiles::Range> ChunkFiles::rangeInShard(const InputFile& shard,
                                                          const Extents& place,
                                                          const Extents& start,
                                                          std::size_t mostCached) const
{
    constexpr std::size_t entryBytes = 16;
    constexpr std::size_t checksumBytes = 4;
    const ShardIndex& index = m_array.index.value();
    std::uint64_t count = 1;
    std::uint64_t number = 0;
    for (std::size_t axis = 0; axis < start.size(); ++axis) {
        const std::uint64_t along = m_array.perFile[axis] / m_array.chunk[axis];
        number = number * along + start[axis] / m_array.chunk[axis] % along;
        count *= along;
    }
    const auto entries = m_indices.entryFor({place, {}}, mostCached);
    const std::scoped_lock lock(entries->lock);
    if (!entries->isLoaded) {
        const std::uint64_t stored = count * entryBytes + index.codecs.size() * checksumBytes;
        entries->bytes = decoded(shard, index.isFirst ? 0 : shard.size() - stored, stored,
                                 index.codecs, count * entryBytes, "the shard's index");
        entries->isLoaded = true;
        m_indices.noteLoaded({place, {}}, entries->bytes.size, mostCached);
    }
    const std::string_view entry(
        reinterpret_cast<const char*>(&entries->bytes.data[number * entryBytes]), entryBytes);
    const Range range{numberAt<std::uint64_t>(entry, 0, index.isBigEndian),
                      numberAt<std::uint64_t>(entry, 8, index.isBigEndian)};
    return range.offset == UINT64_MAX && range.bytes == UINT64_MAX ? std::nullopt
                                                                   : std::optional(range);
}

// A store has too many files to stamp each as it is opened. A time that has not come yet is another
// machine's clock, and no change.
void ChunkFiles::requireUnchanged(const InputFile& file) const
{
    std::error_code gone;
    const auto written = std::filesystem::last_write_time(file.path(), gone);
    if (gone || (written > m_opened && written <= std::filesystem::file_time_type::clock::now()))
        file.fail("it has changed since it was opened");
}

} // namespace slicewise
