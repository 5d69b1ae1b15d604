#pragma once

#include "gpu/volume/vector3.h"

namespace slicewise {

// A parallel projection, so that one scale bar holds at every depth. The world's axes are those of
// the volume: x along its rows, y down its columns and z through its slices. Its origin is the
// volume's centre, and its unit the volume's diagonal.
struct Camera {
    static constexpr double leastZoom = 0.05;
    static constexpr double mostZoom = 200;

    Vector3d right{1, 0, 0}; // These two are at right angles, and of length 1.
    Vector3d down{0, 1, 0};
    Vector3d centre = {};
    double zoom = 1;           // At 1, the diagonal is as long as the picture's shorter side.
    bool isLeftHanded = false; // The volume is stored as its own mirror image.

    bool operator==(const Camera& other) const
    {
        return right == other.right && down == other.down && centre == other.centre
               && zoom == other.zoom && isLeftHanded == other.isLeftHanded;
    }

    Vector3d forward() const { return right.cross(down) * (isLeftHanded ? -1 : 1); }
    double pixelsPerUnit(double width, double height) const
    {
        return zoom * std::fmin(width, height);
    }

    // The volume's near side moves so many radians to the right and downwards.
    Camera turned(double toRight, double downwards) const;
    // Along z it shows the slices as they are, and along y and x as the orthogonal views do.
    Camera along(int axis, bool isFromBehind) const;
    // With its two directions made square and of length 1.
    Camera squared() const;

    // Turned from a view along one axis, so that all three can be seen.
    Camera fromCorner() const { return turned(-0.55, 0).turned(0, 0.4); }
    static Camera oblique() { return Camera().fromCorner(); }
};

} // namespace slicewise
