#include "app/io/stack_info.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

// With its length in seconds.
std::pair<const char*, int> unitForInterval(double seconds)
{
    return seconds >= 18'000 ? std::pair("h", 3600)
           : seconds >= 300  ? std::pair("min", 60)
                             : std::pair("s", 1);
}

} // namespace

std::string voxelText(const Calibration& calibration)
{
    if (!calibration.hasSize())
        return {};
    const auto side = [](double size) { return size > 0 ? fmt::format("{:.4g}", size) : "?"; };
    return side(calibration.x) + " x " + side(calibration.y)
           + (calibration.z > 0 ? " x " + side(calibration.z) : "")
           + (calibration.unit.empty() ? "" : " " + calibration.unit);
}

std::string lengthUnitOf(const StackInfo& stack)
{
    return stack.calibration.unit.empty() && stack.metadata.affine ? "mm" : stack.calibration.unit;
}

std::string intervalText(double interval)
{
    const auto [unit, seconds] = unitForInterval(interval);
    return fmt::format("{:g} {}", interval / seconds, unit);
}

std::string timeOfFrameText(const StackInfo& stack, int frame)
{
    const std::vector<double>& times = stack.metadata.times;
    const bool isListed = times.size() > 1 && frame < std::ssize(times);
    const double interval = isListed ? (times.back() - times.front()) / double(times.size() - 1)
                                     : stack.calibration.seconds;
    if (!(interval > 0))
        return {};
    const auto [unit, seconds] = unitForInterval(interval);
    const int decimals =
        std::clamp(1 - static_cast<int>(std::floor(std::log10(interval / seconds))), 0, 9);
    return fmt::format("{:.{}f} {}", (isListed ? times[frame] : frame * interval) / seconds,
                       decimals, unit);
}

std::string describe(const ArrayAxes& array)
{
    return fmt::format("({}) as {}", fmt::join(array.lengths, ", "), array.letters);
}

} // namespace slicewise
