#include "app/io/stack_info.h"

#include <fmt/format.h>

namespace slicewise {

std::string voxelText(const Calibration& calibration)
{
    if (!calibration.hasSize())
        return {};
    const auto side = [](double size) { return size > 0 ? fmt::format("{:.4g}", size) : "?"; };
    return side(calibration.x) + " x " + side(calibration.y)
           + (calibration.z > 0 ? " x " + side(calibration.z) : "")
           + (calibration.unit.empty() ? "" : " " + calibration.unit);
}

std::string describe(const ArrayAxes& array)
{
    return fmt::format("({}) as {}", fmt::join(array.lengths, ", "), array.letters);
}

} // namespace slicewise
