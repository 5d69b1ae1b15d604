#pragma once

#include "gpu/engine/held_arrays.h"
#include "gpu/engine/program_cache.h"
#include "gpu/engine/running_total.h"
#include "gpu/lab/grids/grid_memory.h"
#include "gpu/lab/loop.h"

namespace slicewise {

// Keeps every slice on the device as a grid with arrays of its own. All such strategies run the
// same general kernels and wait once a pass, so they differ only in memory and in how it is found.
class GridLoop final : public Loop {
public:
    GridLoop(Device& device, const Recipe& recipe, const Strategy& strategy, const Slices& slices);

    int prepare() override { return static_cast<int>(m_grids.size()); }
    void push(int begin, int count, Sink& sink) override;
    void finish(Sink& sink) override;
    void restart() override { m_total.restart(); }
    void drain() override;
    Place place() const override { return m_place; }
    std::vector<GridArray> arrays() const override { return m_arrays.arrays(); }

private:
    struct TableOnDevice {
        KernelPointer kernel;
        std::byte* entries;
    };

    std::vector<const Program*> programsFor(const Slices& slices);
    int stageCount() const { return static_cast<int>(m_grids[0]->forSlice().launches.size()); }
    bool isShared(int stage) const;
    Task taskOf(int grid, int stage) const;
    void makeTables(Device& device);
    void launch(int grid, int stage);

    Strategy m_strategy;
    Place m_place;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    ProgramCache m_programs;
    std::vector<const Program*> m_grids;
    GridMemory m_arrays;
    RunningTotal m_total;
    HeldArrays m_heldArrays;
    std::vector<Buffer> m_streamedArrays;
    Extras m_extras; // From the first grid on.
    // By stage, then by grid unless shared.
    std::vector<std::vector<TableOnDevice>> m_tables;
    bool m_busy = false;
};

} // namespace slicewise
