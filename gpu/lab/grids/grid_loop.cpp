#include "gpu/lab/grids/grid_loop.h"
#include "gpu/engine/kernel_trial.h"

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
      m_total(device, *m_memory, *m_queue, strategy.layout),
      m_heldArrays(device, *m_memory, *m_queue, strategy.layout)
{
    requireReadyForSlices(recipe);
    m_total.prepare(*m_grids[0]);
    for (int grid = 0; grid < slices.count(); ++grid) {
        const Slices own = slices.part(grid, 1);
        tryUsersKernels(device, *m_queue, *m_grids[grid], own);
        m_queue->copy(own.head(), {m_arrays.plane(grid, Program::input)});
    }
    const Plan& plan = m_grids[0]->plan;
    m_heldArrays.prepare(plan);
    m_extras = m_heldArrays.complete(plan, slices.extras(), [&](int index) {
        const Batch array = slices.extras().array(index, slices.count());
        const Batch copy =
            m_streamedArrays.emplace_back(*m_memory, *m_queue, m_place, Lifetime::Long)
                .reserve(array.shape(), array.count, strategy.layout);
        m_queue->copy(array, copy);
        return copy;
    });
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
            own.folds ? m_total.plane().first : m_arrays.plane(grid, stage), m_arrays.scratch(grid),
            m_extras.from(grid)};
}

void GridLoop::makeTables(Device& device)
{
    for (int stage = 0; stage < stageCount(); ++stage) {
        std::vector<Task> tasks(m_grids.size());
        for (int grid = 0; grid < std::ssize(tasks); ++grid)
            tasks[grid] = taskOf(grid, stage);
        const std::size_t together = isShared(stage) ? tasks.size() : 1;
        auto& tables = m_tables.emplace_back();
        for (std::size_t first = 0; first < tasks.size(); first += together) {
            Table table = device.tabulate(std::span(tasks).subspan(first, together));
            tables.push_back({std::move(table.kernel),
                              const_cast<std::byte*>(m_programs.tables().upload(table.bytes))});
        }
    }
}

void GridLoop::launch(int grid, int stage)
{
    const Task task = taskOf(grid, stage);
    if (m_tables.empty())
        return m_queue->launch(*task.kernel, {task.in}, {task.out}, task.scratch, task.extras);
    const TableOnDevice& table = m_tables[stage][grid];
    m_queue->launch(*table.kernel, {task.in}, {task.out}, table.entries);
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
            m_total.noteAdded(*m_grids[0], m_extras.from(grid), 1);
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
    m_total.finish(*m_grids[0], m_extras.from(static_cast<int>(m_grids.size()) - 1), sink);
}

void GridLoop::drain()
{
    if (std::exchange(m_busy, false))
        m_queue->wait();
}

} // namespace slicewise
