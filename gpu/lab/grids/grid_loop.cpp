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
    if (recipe.reduces())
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

// A step waits for the one before, and a reduction for the grid before. Nothing else depends.
bool GridLoop::isShared(int step) const
{
    return m_strategy.addressing == Addressing::TableInOneLaunch
           && !m_grids[0]->forSlice.steps[step].reduces;
}

Task GridLoop::taskOf(int grid, int step) const
{
    const Program::Step& own = m_grids[grid]->forSlice.steps[step];
    return {own.kernel.get(), m_arrays.plane(grid, own.source),
            own.reduces ? m_total.plane().first : m_arrays.plane(grid, step),
            m_arrays.scratch(grid)};
}

void GridLoop::makeTables(Device& device)
{
    for (int step = 0; step < stepCount(); ++step) {
        std::vector<Task> tasks(m_grids.size());
        for (int grid = 0; grid < std::ssize(tasks); ++grid)
            tasks[grid] = taskOf(grid, step);
        const std::size_t together = isShared(step) ? tasks.size() : 1;
        auto& kernels = m_tables.emplace_back();
        for (std::size_t first = 0; first < tasks.size(); first += together)
            kernels.push_back(
                device.tabulate(std::span(tasks).subspan(first, together), m_programs.tables()));
    }
}

void GridLoop::launch(int grid, int step)
{
    const Task task = taskOf(grid, step);
    m_queue->launch(m_tables.empty() ? *task.kernel : *m_tables[step][grid], {task.in}, {task.out},
                    task.scratch);
}

void GridLoop::push(int begin, int count, Sink& sink)
{
    const bool reduces = m_programs.recipe().reduces();
    const int end = begin + count;
    for (int grid = begin; grid < end; ++grid)
        m_arrays.allocate(grid);
    m_busy = true;
    if (reduces && m_total.count() == 0)
        m_queue->launch(*m_grids[0]->clear, m_total.withCarries(), m_total.withCarries(), nullptr);
    int shared = 0;
    for (; shared < stepCount() && isShared(shared); ++shared)
        launch(0, shared); // It does every grid.
    for (int grid = begin; grid < end; ++grid) {
        for (int step = shared; step < stepCount(); ++step)
            launch(grid, step);
        for (const int step : m_grids[grid]->forSlice.results)
            sink.take({m_arrays.plane(grid, step)}, *m_queue);
    }
    m_total.noteAdded(reduces ? count : 0);
    if (m_strategy.allocation == Allocation::Once)
        return;
    drain(); // Waiting before the free keeps the kernels' time from being billed to it.
    for (int grid = begin; grid < end; ++grid)
        m_arrays.release(grid);
}

void GridLoop::finish(Sink& sink)
{
    if (m_total.count() == 0)
        return;
    m_busy = true;
    m_total.finish(*m_grids[0], m_programs.recipe().reduce, sink);
}

void GridLoop::drain()
{
    if (std::exchange(m_busy, false))
        m_queue->wait();
}

} // namespace slicewise
