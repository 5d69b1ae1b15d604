#pragma once

// A general kernel is a body: its arguments, and an operator() for one block. The same code then
// runs with those arguments as the launch's own, or as an entry in a table on the device.

#include "gpu/cuda/check.h"
#include "gpu/cuda/grid.cuh"
#include "gpu/cuda/launcher.h"

namespace slicewise::cuda {

template <class Body>
__global__ void run(Body body)
{
    body(ownBlock());
}

template <class Body>
struct Entry {
    EntryHeader header;
    Body body;
};

// The blocks of several entries follow each other in a flat grid. A lone entry keeps its own grid.
template <class Body>
__global__ void runFromTable(const Entry<Body>* __restrict__ table, int count)
{
    uint3 block = blockIdx;
    const bool isShared = count > 1;
    for (int half = count / 2; half > 0; count -= half, half = count / 2)
        table += table[half].header.firstBlock <= block.x ? half : 0;
    const Entry<Body> entry = *table;
    const uint3 blocks = entry.header.blocks;
    if (isShared) {
        const unsigned own = block.x - entry.header.firstBlock;
        const unsigned row = own / blocks.x;
        block = {own % blocks.x, row % blocks.y, row / blocks.y};
    }
    entry.body({block, blocks});
}

template <class Body>
void launchBody(const Launcher& launcher, const LaunchShape& shape, const Body& body,
                const char* attempt)
{
    static_assert(sizeof(Entry<Body>) == sizeof(EntryHeader) + sizeof(Body));
    if (launcher.deferred) {
        const auto* bytes = reinterpret_cast<const std::byte*>(&body);
        launcher.deferred->push_back({startWithRuntime,
                                      reinterpret_cast<const void*>(runFromTable<Body>),
                                      shape,
                                      {bytes, bytes + sizeof(Body)}});
        return;
    }
    run<<<shape.grid, shape.block, shape.sharedBytes, launcher.stream>>>(body);
    checkLaunch(attempt);
}

// Calls visitor with a zero of the type in which such pixels are computed.
template <class Visitor>
void withRealFor(PixelType type, Visitor visitor)
{
    if (needsDouble(type))
        visitor(0.0);
    else
        visitor(0.0F);
}

} // namespace slicewise::cuda
