#include "gpu/fusion/part.h"
#include "gpu/steps/threshold/threshold.h"

namespace slicewise {

std::optional<fusion::Part> ThresholdOp::part(const Stage& stage, const Preparation& /*how*/)
{
    const ThresholdOp& op = *stage.as<ThresholdOp>();
    const PixelType type = stage.in.type;
    const double level = needsDouble(type) ? op.levelAs<double>() : op.levelAs<float>();
    const auto writeLevel = [=](fusion::JobBytes& job, const fusion::Launch&) {
        job.addReal(level, type);
    };
    return fusion::Part{
        .header = "gpu/steps/threshold/device/threshold.cuh",
        .links = {{fusion::instanceOf("Threshold", {cudaTypeOf(type)}), stage.in, {}, writeLevel}},
        .instructions = 2};
}

} // namespace slicewise
