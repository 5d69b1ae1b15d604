#include "app/report/figures.h"

#include <fmt/core.h>

namespace slicewise {

std::string slicesUsedText(const Comparison& comparison)
{
    std::string all = countText(comparison.slicesInStack, "slice")
                      + (comparison.isOneChannel ? " of the first channel" : "");
    if (comparison.slices == comparison.slicesInStack)
        return all;
    return fmt::format("the first {} of {}", countText(comparison.slices), all);
}

std::string backendText(const std::string& backend)
{
    return backend == "cuda" ? "CUDA" : "CPU";
}

} // namespace slicewise
