#include "gpu/core/host_machine.h"

#include "gpu/core/number_text.h"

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
            return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
    }
    return {};
}

std::optional<std::size_t> bytesIn(const std::string& path, std::string_view key)
{
    const std::string entry = entryIn(path, key);
    const auto number = parseNumber<std::size_t>(splitText(entry, " ")[0]);
    return number && entry.ends_with("kB") ? *number << 10 : number;
}

struct MemoryLimit {
    std::size_t most;
    std::size_t used;
};

// Those of a control group and of all that it lies in.
void addGroupLimits(std::vector<MemoryLimit>& limits, const std::filesystem::path& root,
                    std::filesystem::path group, const char* limitFile, std::string_view usedKey)
{
    for (bool more = true; more; more = !group.empty(), group = group.parent_path()) {
        if (const auto most = bytesIn(root / group / limitFile, ""))
            limits.push_back({*most, bytesIn(root / group / "memory.stat", usedKey).value_or(0)});
    }
}

std::vector<MemoryLimit> memoryLimits()
{
    constexpr std::size_t withoutProc = std::size_t(2) << 30;
    const std::size_t total = bytesIn("/proc/meminfo", "MemTotal").value_or(withoutProc);
    std::vector<MemoryLimit> limits{
        {total, total - bytesIn("/proc/meminfo", "MemAvailable").value_or(total)}};
    if (const auto most = bytesIn("/proc/self/limits", "Max address space"))
        limits.push_back({*most, mappedMemory()});
    if (const auto most = bytesIn("/proc/self/limits", "Max data size"))
        limits.push_back({*most, bytesIn("/proc/self/status", "VmData").value_or(0)});
    // Slurm and containers set their limits this way. A group's line is NUMBER:CONTROLLERS:PATH.
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (line.starts_with("0::/"))
            addGroupLimits(limits, "/sys/fs/cgroup", line.substr(4), "memory.max", "anon ");
        constexpr std::string_view firstVersion = ":memory:/";
        if (const std::size_t at = line.find(firstVersion); at != std::string::npos) {
            addGroupLimits(limits, "/sys/fs/cgroup/memory", line.substr(at + firstVersion.size()),
                           "memory.limit_in_bytes", "total_rss ");
        }
    }
    return limits;
}

} // namespace

std::size_t usableMemory()
{
    std::size_t usable = SIZE_MAX;
    for (const MemoryLimit& limit : memoryLimits())
        usable = std::min(usable, limit.most);
    return usable;
}

std::size_t availableMemory()
{
    std::size_t available = SIZE_MAX;
    for (const auto [most, used] : memoryLimits())
        available = std::min(available, most - std::min(most, used));
    return available;
}

std::size_t mappedMemory()
{
    return bytesIn("/proc/self/status", "VmSize").value_or(0);
}

std::string processorName()
{
    const std::string name = entryIn("/proc/cpuinfo", "model name");
    return name.empty() ? "CPU" : name;
}

} // namespace slicewise
