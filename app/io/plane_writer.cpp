#include "app/io/plane_writer.h"

#include "gpu/core/error.h"

#include <algorithm>
#include <filesystem>

namespace slicewise {

WriterOpener writerFor(const std::string& path)
{
    std::string ending = std::filesystem::path(path).extension();
    std::ranges::transform(ending, ending.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    if (ending == ".npy")
        return openNpyWriter;
    if (ending == ".tif" || ending == ".tiff")
        return openTiffWriter;
    throw UsageError("The output \"" + path + "\" must end in .npy or .tif.");
}

} // namespace slicewise
