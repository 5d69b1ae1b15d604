#include "app/io/plane_writer.h"

#include "app/io/input_file.h"
#include "app/io/letters.h"
#include "app/io/output_file.h"
#include "app/io/writers/writers.h"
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
    return openers[static_cast<int>(format)](request);
}

} // namespace slicewise
