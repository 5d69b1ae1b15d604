#include "app/io/plane_writer.h"

#include "app/formats/common/output_bytes.h"
#include "app/io/input.h"
#include "app/io/input_file.h"
#include "app/io/letters.h"
#include "app/io/output_file.h"
#include "gpu/core/error.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <array>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

// What compression will gain is not known, so only a hopeless output is refused.
void requireRoom(const OutputRequest& request, OutputFormat format)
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
    if (rlimit limit{}; format != OutputFormat::PngFolder && getrlimit(RLIMIT_FSIZE, &limit) == 0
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

OutputFormat outputFormatOf(const std::string& path)
{
    const std::string ending = lowered(fs::path(path).extension().string());
    if (ending == ".npy")
        return OutputFormat::Npy;
    if (ending == ".tif" || ending == ".tiff")
        return OutputFormat::Tiff;
    if (ending == ".mat")
        return OutputFormat::Mat;
    if (ending == ".png")
        return OutputFormat::Png;
    if (ending.empty() && !path.empty())
        return OutputFormat::PngFolder;
    throw UsageError("The output \"" + path
                     + "\" must end in .npy or .tif, in .mat, in .png for one "
                       "plane, or in / for a folder of PNGs.");
}

bool isCompressed(const OutputRequest& request)
{
    const OutputFormat format = outputFormatOf(request.path);
    return request.deflates || format == OutputFormat::Png || format == OutputFormat::PngFolder;
}

std::vector<std::string> notesOnFormat(const OutputRequest& request)
{
    const OutputFormat format = outputFormatOf(request.path);
    const StackInfo& stack = request.stack;
    const bool isPng = format == OutputFormat::Png || format == OutputFormat::PngFolder;
    std::vector<std::string> notes;
    if (const std::string note = format == OutputFormat::Tiff ? imageJNote(request) : "";
        !note.empty())
        notes.push_back(note);
    if (stack.axes.c > 1 && (isPng || format == OutputFormat::Npy || stack.isRagged)) {
        notes.push_back(
            fmt::format("This output cannot keep the {} channels apart: their planes take turns. "
                        "A .tif or .mat of one size keeps them, and --channel picks one.",
                        stack.axes.c));
    }
    if (isPng && stack.showsInverted && stack.shape.type == PixelType::UInt16)
        notes.emplace_back("The input's lowest value is white, which a PNG of 16 bits cannot say, "
                           "so it holds 65535 minus each value.");
    return notes;
}

std::unique_ptr<PlaneWriter> openWriter(const OutputRequest& request)
{
    const OutputFormat format = outputFormatOf(request.path);
    if (request.deflates && format != OutputFormat::Tiff)
        throw UsageError("--compress is for .tif outputs.");
    if (request.stack.isRagged && (format == OutputFormat::Npy || format == OutputFormat::Mat)) {
        throw UsageError("The planes differ in size, and \"" + request.path
                         + "\" cannot hold that. Save them as .tif, or make them even with --size "
                           "and no --pyramid.");
    }
    requireRoom(request, format);
    constexpr std::array openers{openTiffWriter, openNpyWriter, openMatWriter, openPngWriter,
                                 openPngFolderWriter};
    return std::make_unique<WriterOfUnchangedInput>(openers[static_cast<int>(format)](request),
                                                    request.inputs);
}

} // namespace slicewise
