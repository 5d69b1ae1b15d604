#include "gpu/volume/camera.h"

#include <array>

namespace slicewise {

Camera Camera::turned(double toRight, double downwards) const
{
    const double angle = std::hypot(toRight, downwards);
    if (angle == 0)
        return *this;
    // The camera turns the other way, about the axis at right angles to the movement.
    const Vector3d axis = (down * toRight - right * downwards) * ((isLeftHanded ? -1 : 1) / angle);
    const auto turn = [&](const Vector3d& any) {
        return any * std::cos(angle) + axis.cross(any) * std::sin(angle)
               + axis * (axis.dot(any) * (1 - std::cos(angle)));
    };
    return Camera{turn(right), turn(down), centre, zoom, isLeftHanded}.squared();
}

Camera Camera::along(int axis, bool isFromBehind) const
{
    constexpr std::array<Vector3d, 3> rights{{{0, 0, 1}, {1, 0, 0}, {1, 0, 0}}};
    constexpr std::array<Vector3d, 3> downs{{{0, 1, 0}, {0, 0, 1}, {0, 1, 0}}};
    return {rights[axis] * (isFromBehind ? -1 : 1), downs[axis], centre, zoom, isLeftHanded};
}

Camera Camera::squared() const
{
    const Vector3d across = right * (1 / right.length());
    const Vector3d rest = down - across * across.dot(down);
    return {across, rest * (1 / rest.length()), centre, zoom, isLeftHanded};
}

} // namespace slicewise
