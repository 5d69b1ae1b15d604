#include "gpu/fusion/part.h"
#include "gpu/steps/median/median.h"

namespace slicewise {

// Larger windows have too many keys for the registers of a chain.
std::optional<fusion::Part> MedianOp::part(const Stage& stage, const Preparation& /*how*/)
{
    const MedianOp& op = *stage.as<MedianOp>();
    const auto window = fusion::Window::of({1, 1, 1, 1}, op.border, stage.in);
    if (op.size != 3 || !window)
        return std::nullopt;
    return fusion::Part{
        .header = "gpu/steps/median/device/median.cuh",
        .links = {{fusion::instanceOf("MedianOfNine", {cudaTypeOf(stage.in.type), window->rule()}),
                   stage.in, window->halo, fusion::writeNoArguments, window->border}},
        .registers = sizeOf(stage.in.type) == 8 ? 12 : 6,
        .instructions = 22};
}

} // namespace slicewise
