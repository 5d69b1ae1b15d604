#pragma once

#include "gpu/core/stage.h"
#include "gpu/cpu/threads.h"

#include <algorithm>

namespace slicewise::cpu {

// The rows of one plane that one thread makes in one go.
struct Band {
    int plane;
    int top;
    int bottom;
    int thread;
};

// Each band makes a few rows of its neighbours again, so bands are as tall as the threads allow.
inline int rowsInBand(const Stage& whole, int planes)
{
    constexpr std::size_t leastElements = 16384;
    const int height = whole.out.height;
    const std::size_t elements = std::max(whole.in.elements(), whole.out.elements());
    const auto wanted = static_cast<std::size_t>(divideUp(4 * threadCount(), planes));
    // A thread holds several rows. Where those are long, low bands would multiply the memory.
    constexpr int longRow = 1 << 18;
    const int leastRows = whole.out.rowElements() > longRow ? 16 : 1;
    return std::max(leastRows, divideUp(height, static_cast<int>(std::clamp<std::size_t>(
                                                    elements / leastElements, 1, wanted))));
}

template <class Body>
void forEachBand(const Stage& whole, int planes, Body body)
{
    const int height = whole.out.height;
    const int rows = rowsInBand(whole, planes);
    const long bands = divideUp(height, rows);
    forEachTask(bands * planes, [&](long task, int thread) {
        const int top = static_cast<int>(task % bands) * rows;
        body(Band{static_cast<int>(task / bands), top, std::min(top + rows, height), thread});
    });
}

} // namespace slicewise::cpu
