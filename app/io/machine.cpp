#include "app/io/machine.h"

#include "gpu/core/number_text.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/resource.h>

#include <filesystem>
#include <fstream>

namespace slicewise {
namespace {

// What follows the key on the first line that starts with it.
std::string entryIn(const std::string& path, std::string_view key)
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key))
            return line.substr(std::min(line.find_first_not_of(" \t", key.size()), line.size()));
    }
    return {};
}

std::optional<std::size_t> bytesIn(const std::string& path, std::string_view key)
{
    const std::string entry = entryIn(path, key);
    const auto number = parseNumber<std::size_t>(splitText(entry, " ")[0]);
    return number && entry.ends_with("kB") ? *number << 10 : number;
}

std::size_t leftOf(std::size_t limit, std::size_t used)
{
    return limit - std::min(limit, used);
}

} // namespace

std::size_t availableMemory()
{
    constexpr std::size_t withoutProc = std::size_t(2) << 30;
    std::size_t available = bytesIn("/proc/meminfo", "MemAvailable:").value_or(withoutProc);
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
        available = std::min(available, leftOf(limit.rlim_cur, mappedMemory()));
    // Slurm and containers set their limits this way.
    std::filesystem::path group = entryIn("/proc/self/cgroup", "0::/");
    for (bool more = true; more; more = !group.empty(), group = group.parent_path()) {
        const std::filesystem::path folder = "/sys/fs/cgroup" / group;
        if (const auto limit = bytesIn(folder / "memory.max", "")) {
            const std::size_t used = bytesIn(folder / "memory.stat", "anon ").value_or(0);
            available = std::min(available, leftOf(*limit, used));
        }
    }
    return available;
}

std::size_t mappedMemory()
{
    return bytesIn("/proc/self/status", "VmSize:").value_or(0);
}

int usableCores()
{
    return tbb::info::default_concurrency();
}

// Isolated, so that a thread which waits here takes on no other work while it holds a lock.
void inParallel(int count, const std::function<void(int)>& work)
{
    if (count == 1)
        work(0);
    else
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
}

} // namespace slicewise
