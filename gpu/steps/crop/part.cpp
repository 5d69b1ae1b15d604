#include "gpu/fusion/part.h"
#include "gpu/steps/crop/crop.h"

namespace slicewise {

std::optional<fusion::Part> CropOp::part(const Stage& stage, const Preparation& /*how*/)
{
    const PixelBox& box = stage.as<CropOp>()->box;
    return fusion::Part{
        "", {{.type = "", .in = stage.in, .firstColumn = box.left, .firstRow = box.top}}};
}

} // namespace slicewise
