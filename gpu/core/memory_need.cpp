#include "gpu/core/memory_need.h"

#include "gpu/core/error.h"
#include "gpu/core/host_machine.h"

namespace slicewise {
namespace {

// Asking what is free takes longer than a small plane does, so small needs are taken on trust.
constexpr double smallNeed = 32 << 20;

void requireWithin(double bytes, std::size_t free, const char* memory,
                   const std::function<std::string()>& work)
{
    if (bytes <= static_cast<double>(free))
        return;
    const auto megabytes = static_cast<std::uint64_t>(std::ceil(bytes / 1e6));
    throw OutOfMemory(work() + " needs " + std::to_string(megabytes) + " MB of " + memory + ", and "
                      + std::to_string(free / 1000000)
                      + " MB are free. Lower the output size, or use smaller planes.");
}

} // namespace

void requireFreeMemory(const Device& device, const MemoryNeed& need,
                       const std::function<std::string()>& work)
{
    if (device.capabilities().place == Place::Host)
        return requireFreeHostMemory(need.onDevice + need.onHost, work);
    if (need.onDevice > smallNeed)
        requireWithin(need.onDevice, device.freeBytes(), "GPU memory", work);
    requireFreeHostMemory(need.onHost, work);
}

void requireFreeHostMemory(double bytes, const std::function<std::string()>& work)
{
    // Threads that have yet to start take room too, for their stacks and heaps.
    constexpr double mostForThreads = 256 << 20;
    if (bytes > smallNeed)
        requireWithin(bytes + std::min(bytes / 8, mostForThreads), availableMemory(), "memory",
                      work);
}

std::string describeWork(const Shape& input, const Shape& output)
{
    return "Turning a plane of " + describe(input) + " into one of " + describe(output);
}

} // namespace slicewise
