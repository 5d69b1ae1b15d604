#include "gpu/core/strategy.h"

#include "gpu/core/error.h"

#include <vector>

namespace slicewise {

std::span<const Strategy> allStrategies()
{
    static const std::vector<Strategy> strategies{
        {.name = "per-iteration",
         .title = "Allocate every slice",
         .allocation = Allocation::EveryIteration},
        {.name = "preallocated", .title = "Preallocated"},
        {.name = "fastest", .title = "Fused and batched", .fused = true, .batched = true},
    };
    return strategies;
}

const Strategy& strategyNamed(std::string_view name)
{
    std::string known;
    for (const Strategy& strategy : allStrategies()) {
        if (strategy.name == name)
            return strategy;
        known += (known.empty() ? "" : ", ") + strategy.name;
    }
    throw UsageError("There is no strategy \"" + std::string(name) + "\". Choose from " + known
                     + ".");
}

} // namespace slicewise
