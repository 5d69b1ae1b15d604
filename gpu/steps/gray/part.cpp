#include "gpu/fusion/part.h"
#include "gpu/steps/gray/gray.h"

namespace slicewise {

std::optional<fusion::Part> GrayOp::part(const Stage& stage, const Preparation& /*how*/)
{
    const Shape& in = stage.in;
    if (in.samples > 4)
        return std::nullopt;
    return fusion::Part{
        .header = "gpu/steps/gray/device/gray.cuh",
        .links = {{fusion::instanceOf("Gray", {cudaTypeOf(in.type), std::to_string(in.samples)}),
                   in}},
        .registers =
            2 * (in.samples - 1) * static_cast<int>(sizeOf(in.type)), // Of the rows in flight.
        .instructions = 35};
}

} // namespace slicewise
