#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace slicewise {

// A number with a unit of length, which is spelled as files' units are: "µm".
struct Length {
    double number = 0;
    std::string unit;

    bool operator==(const Length& other) const
    {
        return number == other.number && unit == other.unit;
    }
};

inline constexpr std::array<const char*, 4> commonLengthUnits{"nm", "µm", "mm", "cm"};

// 0 if it is no unit of length that is known.
double nanometresIn(std::string_view unit);

// Such as "0.5um" or "2 mm". Nothing if the text does not end in a unit of length.
std::optional<Length> typedLength(std::string_view typed);

// The sides of a voxel, along x, y and z. One that is not known is 0.
struct VoxelSize {
    std::array<double, 3> sides = {};
    std::string unit = {};

    bool operator==(const VoxelSize& other) const
    {
        return sides == other.sides && unit == other.unit;
    }
};

// The value of --voxel, such as "0.2,0.2,1.5um", or "0.2x0.2um" for no depth. Throws UsageError.
VoxelSize parseVoxelSize(const std::string& text);
std::string voxelOptionText(const VoxelSize& size);

} // namespace slicewise
