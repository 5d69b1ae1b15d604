#pragma once

#include "app/formats/zarr/chunk_writer.h"

namespace slicewise {

// Writes the metadata of OME-Zarr 0.4, which more programs read than 0.5. The file that makes the
// folder a store comes last.
void writeOmeZarrMetadata(const ZarrImageLayout& layout, const ChannelRanges& ranges,
                          const ChunkWriter::Put& put);

} // namespace slicewise
