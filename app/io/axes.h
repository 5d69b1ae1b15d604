#pragma once

#include "gpu/core/axes.h"

#include <optional>
#include <string>

namespace slicewise {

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
