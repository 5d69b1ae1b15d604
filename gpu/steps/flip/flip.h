#pragma once

#include "gpu/core/stage.h"

namespace slicewise {

struct FlipOp {
    static constexpr const char* name = "flip";
    static KernelMaker cpuKernel;
    static KernelMaker cudaKernel;
    static PartMaker part;

    bool reversesColumns = true; // Otherwise it reverses the order of the rows.

    // Where an element of the output comes from. A pixel's samples keep their order.
    SLICEWISE_PORTABLE int sourceElement(int element, const Shape& shape) const
    {
        const int sample = element % shape.samples;
        return reversesColumns ? shape.rowElements() - shape.samples - element + 2 * sample
                               : element;
    }

    SLICEWISE_PORTABLE int sourceRow(int row, const Shape& shape) const
    {
        return reversesColumns ? row : shape.height - 1 - row;
    }
};

} // namespace slicewise
