#pragma once

#include <cstddef>
#include <functional>

namespace slicewise {

// What the program could still take without swapping, within its ulimit and its cgroup's limit.
std::size_t availableMemory();

// The address space that it has now.
std::size_t mappedMemory();

int usableCores();

// Calls work(0) to work(count - 1), and rethrows the first failure.
void inParallel(int count, const std::function<void(int)>& work);

} // namespace slicewise
