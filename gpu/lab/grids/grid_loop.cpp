#include "gpu/lab/grids/grid_loop.h"

#include <utility>

namespace slicewise {

GridLoop::GridLoop(Device& device, const Recipe& recipe, const Strategy& strategy,
                   const Slices& slices)
    : m_strategy(strategy),
      m_place(device.capabilities().place),
      m_queue(device.queue()),
      m_memory(device.memory(MemoryKind::Plain)),
      m_programs(device, *m_queue, recipe, false, Kernels::General),
      m_grids(programsFor(slices)),
      m_arrays(device, *m_memory, *m_queue, strategy, m_grids),
      m_total(device, *m_memory, *m_queue, strategy.layout)
{
    requireReadyForSlices(recipe);
    m_total.prepare(*m_grids[0]);
    for (int grid = 0; grid < slices.count(); ++grid)
        m_queue->copy(slices.part(grid, 1).head(), {m_arrays.plane(grid, Program::input)});
    if (strategy.addressing != Addressing::Arguments)
        makeTables(device);
    m_queue->wait();
}

std::vector<const Program*> GridLoop::programsFor(const Slices& slices)
{
    m_programs.keepAll();
    std::vector<const Program*> programs;
    for (const Batch& run : slices.runs()) {
        programs.insert(programs.end(), run.count, &m_programs.forShape(run.shape()));
        requireReducible(programs[0]->plan, programs.back()->plan);
    }
    return programs;
}

// A stage waits for the one before, and a reduction for the grid before. Nothing else depends.
bool GridLoop::isShared(int stage) const
{
    return m_strategy.addressing == Addressing::TableInOneLaunch
           && !m_grids[0]->forSlice().launches[stage].folds;
}

Task GridLoop::taskOf(int grid, int stage) const
{
    const Program::Launch& own = m_grids[grid]->forSlice().launches[stage];
    return {own.kernel.get(), m_arrays.plane(grid, own.source),
            own.folds ? m_total.plane().first : m_arrays.plane(grid, stage),
            m_arrays.scratch(grid)};
}

void GridLoop::makeTables(Device& device)
{
    for (int stage = 0; stage < stageCount(); ++stage) {
        std::vector<Task> tasks(m_grids.size());
        for (int grid = 0; grid < std::ssize(tasks); ++grid)
            tasks[grid] = taskOf(grid, stage);
        const std::size_t together = isShared(stage) ? tasks.size() : 1;
        auto& kernels = m_tables.emplace_back();
        for (std::size_t first = 0; first < tasks.size(); first += together)
            kernels.push_back(
                device.tabulate(std::span(tasks).subspan(first, together), m_programs.tables()));
    }
}

void GridLoop::launch(int grid, int stage)
{
    const Task task = taskOf(grid, stage);
    m_queue->launch(m_tables.empty() ? *task.kernel : *m_tables[stage][grid], {task.in}, {task.out},
                    task.scratch);
}

void GridLoop::push(int begin, int count, Sink& sink)
{
    const bool reduces = m_grids[0]->plan.reduces();
    const int end = begin + count;
    for (int grid = begin; grid < end; ++grid)
        m_arrays.allocate(grid);
    m_busy = true;
    int shared = 0;
    for (; shared < stageCount() && isShared(shared); ++shared)
        launch(0, shared); // It does every grid.
    for (int grid = begin; grid < end; ++grid) {
        if (reduces && m_total.count() == 0)
            m_queue->launch(*m_grids[0]->forSlice().clear, m_total.withCarries(),
                            m_total.withCarries(), nullptr);
        for (int stage = shared; stage < stageCount(); ++stage)
            launch(grid, stage);
        if (reduces)
            m_total.noteAdded(*m_grids[0], 1);
        for (const int stage : m_grids[grid]->forSlice().results)
            sink.take({m_arrays.plane(grid, stage)}, *m_queue);
    }
    if (m_strategy.allocation == Allocation::Once)
        return;
    drain(); // Waiting before the free keeps the kernels' time from being billed to it.
    for (int grid = begin; grid < end; ++grid)
        m_arrays.release(grid);
}

void GridLoop::finish(Sink& sink)
{
    if (m_total.isEmpty())
        return;
    m_busy = true;
    m_total.finish(*m_grids[0], sink);
}

void GridLoop::drain()
{
    if (std::exchange(m_busy, false))
        m_queue->wait();
}

} // namespace slicewise
