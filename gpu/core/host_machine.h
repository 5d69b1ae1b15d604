#pragma once

#include <cstddef>
#include <string>

namespace slicewise {

// The machine's memory, or the program's ulimit or its cgroup's limit where that is lower.
std::size_t usableMemory();

// What the program could still take without swapping, within those limits.
std::size_t availableMemory();

// The address space that it has now.
std::size_t mappedMemory();

std::string processorName();

} // namespace slicewise
