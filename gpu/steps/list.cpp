#include "gpu/recipe/step.h"

namespace slicewise {

#define STEP(name) const StepKind& name##Step();
#include "gpu/steps/list.inc"
#undef STEP

std::span<const StepKind* const> allStepKinds()
{
    static const std::array kinds{
#define STEP(name) &name##Step(),
#include "gpu/steps/list.inc"
#undef STEP
    };
    return kinds;
}

} // namespace slicewise
