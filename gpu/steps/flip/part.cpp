#include "gpu/fusion/part.h"
#include "gpu/steps/flip/flip.h"

namespace slicewise {

std::optional<fusion::Part> FlipOp::part(const Stage& stage, const Preparation& /*how*/)
{
    if (!stage.as<FlipOp>()->reversesColumns)
        return fusion::Part{"", {{.type = "", .in = stage.in, .reversesRows = true}}};
    return fusion::Part{
        .header = "gpu/steps/flip/device/flip.cuh",
        .links = {{.type = fusion::instanceOf("ReverseColumns", {cudaTypeOf(stage.in.type)}),
                   .in = stage.in,
                   .reversesColumns = true}},
        .instructions = 2};
}

} // namespace slicewise
