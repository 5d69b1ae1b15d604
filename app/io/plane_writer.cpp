#include "app/io/plane_writer.h"

#include "app/formats/format.h"
#include "app/io/letters.h"
#include "app/io/output_file.h"
#include "gpu/core/error.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseEnding(const std::string& path)
{
    std::vector<std::string> usual;
    std::vector<std::string> others;
    for (const Format& format : allFormats()) {
        for (const Writer& writer : format.writers) {
            const std::string ending = writer.writesFolder() ? "/" : writer.endings[0];
            if (writer.onlyFor.empty())
                usual.push_back(ending);
            else
                others.push_back(fmt::format("in {} for {}", ending, writer.onlyFor));
        }
    }
    std::ranges::sort(usual);
    throw UsageError(fmt::format("The output \"{}\" must end in {}, {}.", path,
                                 alternativesText(usual), alternativesText(others)));
}

// What compression will gain is not known, so only a hopeless output is refused.
void requireRoom(const OutputRequest& request, const Writer& writer)
{
    const auto needed =
        static_cast<double>(request.pixelBytes) / (isCompressed(request) ? bestDeflateRatio : 1);
    fs::path folder = resolvedOutput(request.path);
    folder = (folder.has_filename() ? folder : folder.parent_path()).parent_path();
    std::error_code unknown;
    // Some network file systems report no size at all.
    if (const fs::space_info space = fs::space(folder, unknown);
        !unknown && space.capacity > 0 && needed > static_cast<double>(space.available)) {
        failToWrite(request.path,
                    fmt::format("it needs at least {:.0f} MB, and the disk has {} MB free",
                                needed / 1e6, space.available / 1'000'000));
    }
    if (rlimit limit{}; !writer.writesFolder() && writer.parts != PartsGo::IntoOneStore
                        && getrlimit(RLIMIT_FSIZE, &limit) == 0
                        && needed > static_cast<double>(limit.rlim_cur)) {
        failToWrite(request.path,
                    fmt::format("File too large: it needs at least {:.0f} bytes, and ulimit -f "
                                "allows {}",
                                needed, limit.rlim_cur));
    }
}

// Planes that were read before and after a change would be mixed.
class WriterOfUnchangedInput final : public PlaneWriter {
public:
    WriterOfUnchangedInput(std::unique_ptr<PlaneWriter> writer, std::vector<FileStamp> inputs)
        : m_writer(std::move(writer)), m_inputs(std::move(inputs))
    {
    }

    void write(const Batch& planes) override { m_writer->write(planes); }
    void complete(const std::stop_token& stop) override { m_writer->complete(stop); }
    void commit() override
    {
        requireUnchanged(m_inputs);
        m_writer->commit();
    }

private:
    std::unique_ptr<PlaneWriter> m_writer;
    std::vector<FileStamp> m_inputs;
};

} // namespace

const Writer& writerFor(const std::string& path)
{
    const Writer* found = nullptr;
    std::size_t longest = 0;
    const bool hasEnding = fs::path(path).has_extension();
    for (const Format& format : allFormats()) {
        for (const Writer& writer : format.writers) {
            if (writer.writesFolder() && !hasEnding && !path.empty() && !found)
                found = &writer;
            // A store is a folder, which a shell completes with a slash.
            std::string name = lowered(path);
            while (!format.folderMarks.empty() && name.ends_with('/'))
                name.pop_back();
            for (const std::string& ending : writer.endings) {
                if (name.ends_with(ending) && ending.size() > longest)
                    std::tie(found, longest) = std::pair(&writer, ending.size());
            }
        }
    }
    if (found)
        return *found;
    refuseEnding(path);
}

bool isCompressed(const OutputRequest& request)
{
    return writerFor(request.path).alwaysCompresses || request.deflates;
}

std::vector<std::string> notesOnFormat(const OutputRequest& request)
{
    const Writer& writer = writerFor(request.path);
    const StackInfo& stack = request.stack;
    std::vector<std::string> notes;
    if (const std::string note = writer.note ? writer.note(request) : ""; !note.empty())
        notes.push_back(note);
    if (stack.axes.c > 1 && (!writer.keepsChannelsApart || stack.isRagged)) {
        notes.push_back(
            fmt::format("This output cannot keep the {} channels apart: their planes take turns. "
                        "A .tif, .zarr or .mat of one size keeps them, and --channel picks one.",
                        stack.axes.c));
    }
    return notes;
}

std::unique_ptr<PlaneWriter> openWriter(const OutputRequest& request)
{
    const Writer& writer = writerFor(request.path);
    if (request.stack.isRagged && !writer.holdsRaggedStacks) {
        throw UsageError(
            "The planes differ in size, and \"" + request.path
            + "\" cannot hold that. Save them as .tif, or make them even with resize or --size "
              "and no --pyramid.");
    }
    requireRoom(request, writer);
    return std::make_unique<WriterOfUnchangedInput>(writer.open(request), request.inputs);
}

} // namespace slicewise
