#include "app/formats/zarr/store_of_parts.h"

#include "app/formats/common/output_bytes.h"
#include "app/formats/zarr/ome_zarr.h"
#include "app/formats/zarr/ome_zarr_metadata.h"
#include "app/formats/zarr/zarr_format.h"
#include "app/io/output_file.h"
#include "app/io/output_folder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/core.h>

#include <cmath>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

const PartRecord& partIn(const OutputRequest& request)
{
    return request.stack.record.value().part.value();
}

fs::path doneFileOf(const fs::path& store, int part)
{
    return store / partsFolder / fmt::format("{}.done", part);
}

bool liesThere(const fs::path& path)
{
    std::error_code unknown;
    return fs::exists(path, unknown);
}

void requireSameJob(const QJsonValue& stated, const OutputRequest& request)
{
    const int count = partIn(request).number->count;
    if (stated["parts"].toInt(count) != count) {
        failToWrite(
            request.path,
            fmt::format("it is a store of {} parts, not of {}. Remove it, or choose another "
                        "name",
                        stated["parts"].toInt(), count));
    }
    if (stated["job"] != partIn(request).job.c_str()) {
        failToWrite(request.path,
                    "it was made from another recipe or input. Remove it, or choose another name");
    }
}

void putWhole(const fs::path& path, std::span<const std::byte> bytes)
{
    OutputFile file(path, true);
    file.write(bytes);
    file.commit();
}

// The part of a reduction has the axes of the whole result already.
StackInfo wholeStackOf(const OutputRequest& request)
{
    const PartRecord& part = partIn(request);
    StackInfo whole = request.stack;
    whole.axes = part.reduction == Reduction::None ? part.whole : whole.axes;
    whole.planes = static_cast<int>(whole.axes.product());
    whole.calibration = part.calibration;
    whole.metadata = part.metadata;
    OutputRecord& record = whole.record.value();
    record.job = part.job;
    record.parts = part.number->count;
    if (record.stack) {
        record.stack->size[2] = whole.planes;
        record.stack->calibration = whole.calibration;
        record.stack->metadata = whole.metadata;
    }
    record.part.reset();
    return whole;
}

class PartOfStore final : public PlaneWriter {
public:
    explicit PartOfStore(const OutputRequest& request)
        : m_request(request),
          m_store(resolvedOutput(request.path)),
          m_part(partIn(request)),
          m_layout(wholeStackOf(request), request),
          m_chunks(m_layout, request.stack.axes,
                   {0, m_part.cut.z.begin.value_or(0), m_part.cut.frames.begin.value_or(0)},
                   chunkPutter())
    {
        isStoreOfPartsWhole(request);
        if (std::error_code error; !fs::create_directories(partialResults(), error) && error)
            failToWrite(request.path, error.message());
        const QJsonObject job{{"job", m_part.job.c_str()}, {"parts", m_part.number->count}};
        if (!liesThere(m_store / partsJobFile))
            putWhole(m_store / partsJobFile, bytesOf(QJsonDocument(job).toJson().toStdString()));
        if (isPartial() && request.stack.planes > 0) {
            OutputRequest partial = request;
            partial.path = partialResults() / fmt::format("{}.npy", m_part.number->index);
            partial.replaces = true;
            partial.deflates = false;
            m_partial = openWriter(partial);
        }
    }

    void write(const Batch& planes) override
    {
        m_partial ? m_partial->write(planes) : m_chunks.write(planes);
    }

    void commit() override
    {
        try {
            noteDone();
            if (unfinishedParts(m_store, m_part.number->count).empty())
                finishStore();
        } catch (const Error&) {
            // Two parts may end together, and the quicker one takes away what the other reads.
            if (!isStoreOfPartsWhole(m_request))
                throw;
        }
    }

private:
    bool isPartial() const { return m_part.reduction != Reduction::None; }
    fs::path partialResults() const { return m_store / partsFolder / "partial"; }

    // A part that is run again replaces each chunk at a stroke, so it may be killed again.
    ChunkWriter::Put chunkPutter() const
    {
        return [this](const std::string& name, std::span<const std::byte> bytes) {
            const fs::path unfinished = temporaryNameFor(m_store / partsJobFile);
            writeMember(unfinished, bytes, m_request.path);
            std::error_code error;
            fs::create_directories((m_store / name).parent_path(), error);
            if (fs::rename(unfinished, m_store / name, error); error)
                failToWrite(m_request.path, error.message());
        };
    }

    void noteDone()
    {
        if (m_partial)
            m_partial->commit();
        flushMembers(m_store, m_request.path);
        requireSameJob(readZarrJson(m_store / partsJobFile), m_request);
        QJsonArray ranges;
        for (const auto& [low, high] : m_chunks.ranges())
            ranges.append(QJsonArray{low, high});
        const QJsonDocument note(QJsonObject{{"ranges", ranges}});
        putWhole(doneFileOf(m_store, m_part.number->index), bytesOf(note.toJson().toStdString()));
    }

    ChannelRanges rangesOfAllParts() const
    {
        ChannelRanges all = m_chunks.ranges();
        for (int part = 0; part < m_part.number->count; ++part) {
            const QJsonValue ranges = readZarrJson(doneFileOf(m_store, part)).value("ranges");
            for (int i = 0; auto& [low, high] : all) {
                low = std::min(low, ranges[i][0].toDouble(INFINITY));
                high = std::max(high, ranges[i++][1].toDouble(-INFINITY));
            }
        }
        return all;
    }

    // Opening the parts of a reduction folds them.
    ChannelRanges writeFoldedParts() const
    {
        const SourcePointer folded = openSource(partialResults().string());
        const StackInfo& info = folded->info();
        if (!info.missing.empty() || !(info.shape == m_layout.stack.shape)
            || info.planes != m_layout.stack.planes)
            failToWrite(m_request.path, "the results of its parts are damaged. Remove it");
        ChunkWriter chunks(m_layout, m_layout.stack.axes, {}, chunkPutter());
        const HostStack plane(info.shape, 1);
        for (int i = 0; i < info.planes; ++i) {
            folded->read(i, plane[0]);
            chunks.write(plane.batch());
        }
        flushMembers(m_store, m_request.path);
        return chunks.ranges();
    }

    // Other programs would take a chunk that has been purged meanwhile for zeros.
    void requireAllChunks() const
    {
        const Axes axes{m_layout.channels(), m_layout.stack.axes.z, m_layout.stack.axes.t};
        const Shape chunk = m_layout.chunkOf(0);
        const int across = divideUp(m_layout.levels[0].width, chunk.width);
        const int down = divideUp(m_layout.levels[0].height, chunk.height);
        for (int plane = 0; plane < axes.product(); ++plane) {
            const Position at = axes.positionOf(plane);
            for (int i = 0; i < across * down; ++i) {
                if (!liesThere(m_store
                               / fmt::format("0/{}/{}/{}/{}/{}", at.t, at.c, at.z, i / across,
                                             i % across))) {
                    failToWrite(
                        m_request.path,
                        fmt::format(
                            "it has lost chunks of frame {}, slice {}. Run their part again", at.t,
                            at.z));
                }
            }
        }
    }

    void finishStore() const
    {
        if (!isPartial())
            requireAllChunks();
        writeOmeZarrMetadata(m_layout, isPartial() ? writeFoldedParts() : rangesOfAllParts(),
                             [this](const std::string& name, std::span<const std::byte> bytes) {
                                 putWhole(m_store / name, bytes);
                             });
        std::error_code harmless;
        fs::remove_all(m_store / partsFolder, harmless);
    }

    OutputRequest m_request;
    fs::path m_store;
    PartRecord m_part;
    ZarrImageLayout m_layout;
    ChunkWriter m_chunks;
    std::unique_ptr<PlaneWriter> m_partial;
};

} // namespace

std::unique_ptr<PlaneWriter> openPartOfStore(const OutputRequest& request)
{
    return std::make_unique<PartOfStore>(request);
}

// Other parts work meanwhile. They make the folder of parts first, and remove it last.
bool isStoreOfPartsWhole(const OutputRequest& request)
{
    const fs::path store = resolvedOutput(request.path);
    std::error_code unknown;
    if (!liesThere(store) || (fs::is_directory(store, unknown) && fs::is_empty(store, unknown)))
        return false;
    bool isUnderWay = liesThere(store / partsFolder);
    try {
        if (liesThere(store / partsJobFile))
            requireSameJob(readZarrJson(store / partsJobFile), request);
    } catch (const InputError&) {
        isUnderWay = false;
    }
    if (liesThere(store / ".zgroup")) {
        requireSameJob(ZarrNode(store).attributes()[zarrRecordKey], request);
        return true;
    }
    if (!isUnderWay)
        failToWrite(request.path, "it is no store of parts. Remove it, or choose another name");
    return false;
}

std::vector<int> unfinishedParts(const std::string& store, int count)
{
    std::vector<int> parts;
    for (int part = 0; part < std::min(count, PartNumber::most); ++part) {
        if (!liesThere(doneFileOf(store, part)))
            parts.push_back(part);
    }
    return parts;
}

} // namespace slicewise
