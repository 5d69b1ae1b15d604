#include "gpu/fusion/part.h"
#include "gpu/steps/reduce/reduce.h"

namespace slicewise {

std::optional<fusion::Part> ReduceOp::part(const Stage& stage, const Preparation& /*how*/)
{
    const ReduceOp& op = *stage.as<ReduceOp>();
    const char* const how = op.reduction == Reduction::Max   ? "Reduction::Max"
                            : op.reduction == Reduction::Min ? "Reduction::Min"
                                                             : "Reduction::Sum";
    return fusion::Part{
        .header = "gpu/steps/reduce/device/fold.cuh",
        .links = {{fusion::instanceOf("Fold", {cudaTypeOf(stage.out.type), how,
                                               fusion::cudaBool(op.hasCarries), "foldRows"}),
                   stage.out}},
        .registers = (op.hasCarries ? 2 : 1) * (sizeOf(stage.out.type) == 8 ? 2 : 1),
        .instructions = op.hasCarries ? 6 : 2,
        .folds = true};
}

} // namespace slicewise
