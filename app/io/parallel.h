#pragma once

#include <functional>

namespace slicewise {

int usableCores();

// Calls work(0) to work(count - 1), and rethrows the first failure.
void inParallel(int count, const std::function<void(int)>& work);

} // namespace slicewise
