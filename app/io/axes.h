#pragma once

#include <optional>
#include <string>

namespace slicewise {

struct Position {
    int c = 0;
    int z = 0;
    int t = 0;
};

// Plane c + C * (z + Z * t).
struct Axes {
    int c = 1;
    int z = 1;
    int t = 1;

    bool operator==(const Axes&) const = default;
    double product() const { return double(c) * z * t; }
    Position positionOf(int plane) const { return {plane % c, plane / c % z, plane / c / z}; }
    int planeAt(const Position& at) const { return at.c + c * (at.z + z * at.t); }
};

// Whatever is not known is 0.
struct Calibration {
    double x = 0; // The size of a voxel.
    double y = 0;
    double z = 0;
    std::string unit = {};
    double seconds = 0; // From one frame to the next.

    bool operator==(const Calibration&) const = default;
    bool hasSize() const { return x > 0 || y > 0 || z > 0; }
};

// From begin to end - 1.
struct IndexRange {
    std::optional<int> begin;
    std::optional<int> end;

    bool operator==(const IndexRange&) const = default;
    bool holds(int index) const { return index >= begin.value_or(0) && (!end || index < *end); }
};

struct Selection {
    std::optional<int> channel;
    IndexRange frames;
    IndexRange slices; // Counted among the planes that the others leave.
    IndexRange z = {};

    bool operator==(const Selection&) const = default;
    bool admits(const Position& at) const
    {
        return at.c == channel.value_or(at.c) && z.holds(at.z) && frames.holds(at.t);
    }
};

} // namespace slicewise
