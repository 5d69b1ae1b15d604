#include "app/formats/arrays/array_axes.h"
#include "app/formats/npy/npy_header.h"

namespace slicewise {

NewSource openNpy(const Opening& opening)
{
    if (!opening.start.starts_with(npyMagic))
        return nullptr;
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

} // namespace slicewise
