#pragma once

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

    bool operator==(const Axes& other) const
    {
        return c == other.c && z == other.z && t == other.t;
    }
    double product() const { return double(c) * z * t; }
    Position positionOf(int plane) const { return {plane % c, plane / c % z, plane / c / z}; }
    int planeAt(const Position& at) const { return at.c + c * (at.z + z * at.t); }
};

} // namespace slicewise
