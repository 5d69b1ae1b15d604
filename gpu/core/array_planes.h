#pragma once

#include "gpu/core/plane.h"

#include <optional>

namespace slicewise {

// An array that steps read beside their input. Whoever opens it derives from this to own the
// pixels.
struct ArrayPlanes {
    virtual ~ArrayPlanes() = default;

    Shape shape;

    // The plane that serves every slice. A loop uploads it once, if it must. Without it, a plane
    // comes with each slice.
    std::optional<Plane> only = {};

    // The planes that come with the slices lie where kernels run, wherever the slices do.
    bool isResident = false;

    bool isStreamed() const { return !only; }
};

} // namespace slicewise
