#include "app/io/npy_header.h"
#include "app/io/readers/array_axes.h"

namespace slicewise {

NewSource openNpy(const Opening& opening)
{
    if (!opening.start.starts_with(npyMagic))
        return nullptr;
    const NpyHeader header = readNpyHeader(*opening.file);
    const ArrayAxes axes = nameAxes(header.shape, Convention::NumPy, opening);
    return withAxes(openFileArray("npy", opening.file, header.dataOffset,
                                  {axes, header.type, header.isFortranOrder}),
                    axes, opening);
}

} // namespace slicewise
