#include "app/formats/arrays/array_axes.h"
#include "app/formats/npy/npy_format.h"
#include "app/formats/npy/npy_header.h"

namespace slicewise {
namespace {

Match recogniseNpy(const Opening& opening)
{
    return matchIf(opening.start.starts_with(npyMagic));
}

NewSource openNpy(const Opening& opening)
{
    const NpyHeader header = readNpyHeader(*opening.file);
    const std::optional<OutputRecord> record = parseRecord(header.comment);
    const ArrayAxes axes = nameAxes(header.shape, Convention::NumPy, opening,
                                    !record                   ? ""
                                    : header.shape.size() > 3 ? "zyxs"
                                                              : "zyx");
    NewSource source = openFileArray("npy", opening.file, header.dataOffset,
                                     {axes, header.type, header.isFortranOrder});
    source->info().record = record;
    return withAxes(source, axes, opening);
}

} // namespace

Format npyFormat()
{
    return {.name = "npy",
            .title = "NumPy",
            .endings = {".npy"},
            .mimeType = "application/x-numpy-data",
            .mayBeGzipped = true,
            .recognise = recogniseNpy,
            .read = openNpy,
            .writers = {npyWriter()}};
}

} // namespace slicewise
