#pragma once

#include "app/formats/format.h"

namespace slicewise {

std::vector<Writer> niftiWriters();

// All that comes before the voxels, with the record as a comment. It is NIfTI-1 unless an axis is
// too long for that.
std::string niftiHeaderOf(const StackInfo& stack);

// NIfTI has colour only as RGB and RGBA of 8 bits. Other samples become channels.
inline bool niftiHoldsSamplesOf(const Shape& shape)
{
    return shape.samples == 1
           || (shape.type == PixelType::UInt8 && (shape.samples == 3 || shape.samples == 4));
}

} // namespace slicewise
