#pragma once

#include "app/formats/arrays/array_source.h"
#include "app/formats/zarr/zarr_codecs.h"
#include "app/formats/zarr/zarr_node.h"

namespace slicewise {

// Where a file that holds several chunks says where they lie.
struct ShardIndex {
    std::vector<ZarrDecoder> codecs; // Only checksums, which leave its length known.
    bool isFirst = false;
    bool isBigEndian = false;
};

// What an array's metadata says about its values and their files.
struct ZarrArray {
    // Fails for metadata that is damaged, and names what is not supported.
    explicit ZarrArray(const ZarrNode& node);

    // Of the file at that place in the grid of files.
    std::string pathOf(const Extents& place) const;
    std::size_t valueBytes() const { return type.bits / 8; }
    std::size_t chunkBytes() const { return productOf(chunk) * valueBytes(); }

    std::filesystem::path folder;
    FilePointer metadataFile;
    Extents shape;
    StoredType type;
    std::array<std::byte, 8> fill{}; // What a missing chunk holds, as a stored value.

    Extents perFile;      // What one file holds: a chunk, or a shard of chunks.
    Extents chunk;        // What is decoded together.
    Extents chunkStrides; // Of a decoded chunk, in values.
    std::vector<ZarrDecoder> codecs;
    std::optional<ShardIndex> index;
    std::string keyPrefix;
    std::string separator;
};

// Whole numbers from 0. Empty unless all are.
Extents extentsFrom(const QJsonValue& json);

// A number, or a string such as "NaN".
std::optional<double> zarrNumber(const QJsonValue& json);

} // namespace slicewise
