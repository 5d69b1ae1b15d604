#include "gpu/fusion/part.h"
#include "gpu/steps/convert/convert.h"

namespace slicewise {
namespace {

// The change is a struct of device code, and arguments is its value.
template <class Arguments>
fusion::Part conversion(const Stage& stage, const char* change, Arguments arguments,
                        LostValues* lost)
{
    const auto writeArguments = [=](fusion::JobBytes& job, const fusion::Launch& launch) {
        job.add(arguments);
        job.add(static_cast<void*>(lost));
        job.add(launch.delay);
    };
    return {.header = "gpu/steps/convert/device/convert.cuh",
            .links = {{fusion::instanceOf(
                           "Convert", {cudaTypeOf(stage.out.type), change, fusion::cudaBool(lost)}),
                       stage.in,
                       {},
                       writeArguments}},
            .instructions = lost ? 10 : 4,
            .countsPixels = lost != nullptr};
}

} // namespace

std::optional<fusion::Part> ConvertOp::part(const Stage& stage, const Preparation& how)
{
    if (stage.in.type
        == stage.out.type) // It closes a mean, and is replaced once the count is known.
        return std::nullopt;
    return conversion(stage, "Unchanged", 0LL, how.lost);
}

std::optional<fusion::Part> RangeMapOp::part(const Stage& stage, const Preparation& how)
{
    fusion::Part part = conversion(stage, "RangeMap", stage.as<RangeMapOp>()->map, how.lost);
    part.instructions += 30;
    return part;
}

} // namespace slicewise
