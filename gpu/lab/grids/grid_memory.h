#pragma once

#include "gpu/core/buffer.h"
#include "gpu/engine/program.h"
#include "gpu/engine/strategy.h"
#include "gpu/lab/grids/grid_array.h"

namespace slicewise {

// Throws OutOfMemory if so many bytes are too much for one lane of grids.
void requireRoomForGrids(const Device& device, std::size_t grids, std::size_t bytes);

// The arrays of many grids: for each its input, the output of every stage, and scratch memory.
class GridMemory {
public:
    // There is a program for each grid. The resource and the queue must outlive it.
    // Throws OutOfMemory, before it allocates, if they cannot all fit.
    GridMemory(Device& device, MemoryResource& memory, Queue& queue, const Strategy& strategy,
               std::span<const Program* const> programs);

    // Of all but the input. Both do nothing unless the strategy allocates on every pass.
    void allocate(int grid);
    void release(int grid);

    // The stage may be Program::input.
    const Plane& plane(int grid, int stage) const { return m_grids[grid][stage + 1].plane; }
    std::byte* scratch(int grid) const { return m_grids[grid].back().plane.data; }

    const std::vector<GridArray>& arrays() const { return m_arrays; }

private:
    struct Piece {
        Plane plane;
        std::size_t bytes;
        bool isBrief;
        Buffer buffer;
    };

    void placeInSlab();

    std::vector<std::vector<Piece>> m_grids;
    std::vector<GridArray> m_arrays;
    Buffer m_slab;
};

} // namespace slicewise
