#pragma once

#include "gpu/core/host_stack.h"

namespace slicewise {

// For planes that are kept while a stack is open: their pages go back to the system with them.
// malloc would keep up to 64 MB in the arena of each thread that has read some, even when trimmed.
std::shared_ptr<HostStack> returnedWhenDropped(HostStack planes);

// malloc makes up to eight arenas for each core, and each keeps what its last thread has freed. The
// threads that compile and read come and go all day, and would fill one arena after another.
// The limit must be set before the first threads start.
void limitHeapArenas();

// Gives the gaps in the heap back to the system. It takes milliseconds.
void trimHeap();

} // namespace slicewise
