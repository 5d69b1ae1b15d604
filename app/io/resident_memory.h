#pragma once

#include "gpu/core/host_stack.h"

namespace slicewise {

// For planes that are kept while a stack is open: their pages go back to the system with them.
// malloc would keep up to 64 MB in the arena of each thread that has read some, even when trimmed.
std::shared_ptr<HostStack> returnedWhenDropped(HostStack planes);

// Gives the gaps in the heap back to the system. It takes milliseconds.
void trimHeap();

} // namespace slicewise
