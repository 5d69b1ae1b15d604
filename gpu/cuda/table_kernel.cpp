#include "gpu/cuda/table_kernel.h"

#include "gpu/cuda/check.h"
#include "gpu/cuda/cuda_kernel.h"

#include <array>
#include <map>

namespace slicewise::cuda {
namespace {

struct TableLaunch {
    KernelStarter start = nullptr;
    const void* kernel = nullptr;
    LaunchShape shape;
    std::size_t offset = 0; // Of its entries in the table.
    int count = 0;
};

TableLaunch joined(const std::vector<DeferredLaunch>& entries, std::vector<std::byte>& table)
{
    LaunchShape shape = entries[0].shape;
    const std::size_t offset = table.size();
    unsigned blocks = 0;
    for (const DeferredLaunch& entry : entries) {
        const dim3 grid = entry.shape.grid;
        const EntryHeader header{blocks, {grid.x, grid.y, grid.z}};
        const auto bytes = std::as_bytes(std::span(&header, 1));
        table.insert(table.end(), bytes.begin(), bytes.end());
        table.insert(table.end(), entry.arguments.begin(), entry.arguments.end());
        blocks += grid.x * grid.y * grid.z;
        shape.sharedBytes = std::max(shape.sharedBytes, entry.shape.sharedBytes);
    }
    if (entries.size() > 1)
        shape.grid = dim3(blocks);
    return {entries[0].start, entries[0].tableKernel, shape, offset,
            static_cast<int>(entries.size())};
}

class TableKernel final : public CudaKernel {
public:
    // The first launches of all the tasks go together, then the second ones, and so on.
    TableKernel(std::span<const Task> tasks, std::vector<std::byte>& table)
    {
        std::map<std::pair<std::size_t, const void*>, std::vector<DeferredLaunch>> groups;
        for (const Task& task : tasks) {
            std::vector<DeferredLaunch> launches;
            static_cast<CudaKernel*>(task.kernel)
                ->launch({task.in}, {task.out}, task.scratch,
                         {nullptr, &launches, {}, task.extras});
            for (std::size_t turn = 0; turn < launches.size(); ++turn)
                groups[{turn, launches[turn].tableKernel}].push_back(launches[turn]);
            m_bytes += task.kernel->bytesOf({task.in}, {task.out});
        }
        for (const auto& [key, entries] : groups)
            m_launches.push_back(joined(entries, table));
    }

    std::size_t bytesOf(const Batch& /*in*/, const Batch& /*out*/) const override
    {
        return m_bytes;
    }

    void launch(const Batch& /*in*/, const Batch& /*out*/, std::byte* table,
                const Launcher& launcher) override
    {
        for (TableLaunch& each : m_launches) {
            const std::byte* entries = table + each.offset;
            std::array<void*, 2> arguments{static_cast<void*>(&entries), &each.count};
            each.start(each.kernel, each.shape, arguments.data(), launcher.stream);
        }
    }

private:
    std::vector<TableLaunch> m_launches;
    std::size_t m_bytes = 0;
};

} // namespace

void startWithRuntime(const void* kernel, const LaunchShape& shape, void** arguments,
                      cudaStream_t stream)
{
    check(cudaLaunchKernel(kernel, shape.grid, shape.block, arguments, shape.sharedBytes, stream),
          "start a kernel from a table");
}

Table prepareTable(std::span<const Task> tasks)
{
    Table table;
    table.kernel = std::make_unique<TableKernel>(tasks, table.bytes);
    return table;
}

} // namespace slicewise::cuda
