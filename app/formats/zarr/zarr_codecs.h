#pragma once

#include "app/io/stored_type.h"

#include <QJsonObject>

#include <functional>
#include <memory>
#include <span>

namespace slicewise {

// The bytes start uninitialised, so a chunk that only claims to be large takes no memory.
struct ChunkBytes {
    explicit ChunkBytes(std::size_t count = 0) : data(new std::byte[count]), size(count) { }
    std::span<std::byte> span() const { return {data.get(), size}; }

    std::unique_ptr<std::byte[]> data;
    std::size_t size;
};

// Undoes one codec, and makes no more than `most` bytes. It throws an Error whose message
// completes "a chunk ...".
using ZarrDecoder = std::function<ChunkBytes(ChunkBytes coded, std::size_t most)>;

// Null for a codec, or a setting of one, that is not supported. The type is the array's.
ZarrDecoder zarrDecoderFor(const QString& name, const QJsonObject& settings,
                           const StoredType& type);

// Undoes the codecs from the last to the first. The result must have exactly so many bytes.
ChunkBytes decodeChunk(std::span<const ZarrDecoder> codecs, ChunkBytes coded, std::size_t bytes);

// No codec makes more than this of so many bytes.
inline std::size_t mostCodedBytes(std::size_t bytes)
{
    return bytes + bytes / 8 + 65536;
}

} // namespace slicewise
