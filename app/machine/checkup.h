#pragma once

#include "gpu/backends/backends.h"

namespace slicewise {

struct Checkup {
    std::string backend; // The one that other commands would use.
    bool isOk = false;   // That back end works, and so does the window if there is a display.
    std::vector<Finding> findings;
};

// Checks driver, runtime, architecture, a kernel launch, OpenGL and interop. It makes the Qt
// application itself, if there is a display.
Checkup checkMachine(DeviceChoice choice);

} // namespace slicewise
