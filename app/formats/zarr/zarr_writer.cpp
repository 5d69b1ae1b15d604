#include "app/formats/zarr/ome_zarr_metadata.h"
#include "app/formats/zarr/store_of_parts.h"
#include "app/formats/zarr/zarr_format.h"
#include "app/io/output_folder.h"

namespace slicewise {
namespace {

bool liesInAStore(const std::filesystem::directory_entry& entry)
{
    return !markInFolder(entry.path().parent_path()).empty();
}

class ZarrWriter final : public PlaneWriter {
public:
    explicit ZarrWriter(const OutputRequest& request)
        : m_folder(request.path, request.replaces, liesInAStore),
          m_layout(request.stack, request),
          m_chunks(m_layout, request.stack.axes, {}, m_put)
    {
    }

    void write(const Batch& planes) override { m_chunks.write(planes); }

    void commit() override
    {
        writeOmeZarrMetadata(m_layout, m_chunks.ranges(), m_put);
        m_folder.commit();
    }

private:
    OutputFolder m_folder;
    ChunkWriter::Put m_put = std::bind_front(&OutputFolder::add, &m_folder);
    ZarrImageLayout m_layout;
    ChunkWriter m_chunks;
};

std::unique_ptr<PlaneWriter> openZarrWriter(const OutputRequest& request)
{
    const auto& record = request.stack.record;
    if (record && record->part && record->part->number)
        return openPartOfStore(request);
    return std::make_unique<ZarrWriter>(request);
}

} // namespace

Writer zarrWriter()
{
    return {.title = "OME-Zarr",
            .endings = {".ome.zarr", ".zarr"},
            .canDeflate = true,
            .alwaysCompresses = true,
            .keepsChannelsApart = true,
            .holdsLevels = true,
            .parts = PartsGo::IntoOneStore,
            .open = openZarrWriter,
            .copiesHeld = [](const OutputRequest&) { return 1; } /* The coarser levels. */,
            .isWhole = isStoreOfPartsWhole};
}

} // namespace slicewise
