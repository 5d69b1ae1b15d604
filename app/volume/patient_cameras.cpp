#include "app/volume/patient_cameras.h"

namespace slicewise {
namespace {

// The way to the first of two opposite sides, in the volume's own axes.
Vector3d towards(const char* opposites, const std::string& sides)
{
    Vector3d way;
    for (int axis = 0; axis < 3; ++axis)
        way[axis] = sides[axis] == opposites[0] ? 1 : sides[axis] == opposites[1] ? -1 : 0;
    return way;
}

Camera fromTheFront(const std::string& sides)
{
    Camera camera{towards("LR", sides), towards("IS", sides)};
    camera.isLeftHanded = camera.forward().dot(towards("PA", sides)) < 0;
    return camera;
}

} // namespace

Camera cameraAlong(int axis, bool isFromBehind, const std::string& sides, const Camera& from)
{
    if (sides.empty())
        return from.along(axis, isFromBehind);
    Camera camera = fromTheFront(sides);
    if (camera.right[axis] != 0)
        camera.right = towards("PA", sides);
    else if (camera.down[axis] != 0)
        camera.down = towards("PA", sides);
    camera.right = camera.right * (isFromBehind ? -1 : 1);
    camera.centre = from.centre;
    camera.zoom = from.zoom;
    return camera;
}

Camera cameraFromCorner(const std::string& sides)
{
    return sides.empty() ? Camera::oblique() : fromTheFront(sides).fromCorner();
}

} // namespace slicewise
