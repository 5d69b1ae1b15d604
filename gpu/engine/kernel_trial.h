#pragma once

#include "gpu/core/slices.h"
#include "gpu/engine/program.h"

namespace slicewise {

// Gives each kernel that the user has written its first run, on the first of these slices and
// between guard bands. Throws KernelError, which says where the kernel went wrong. It allocates and
// waits only if there is such a kernel, and only until that has passed. For a later leg, the slice
// is the total before it.
void tryUsersKernels(Device& device, Queue& queue, const Program& program, const Slices& slices,
                     std::size_t firstLeg = 0);

} // namespace slicewise
