// Sets the lab's headlines and its copy ceiling against plain CUDA code that has no meter, no
// strategy and no pipeline. Only the kernels are shared. docs/measuring.md has the results.

#include "gpu/backends/backends.h"
#include "gpu/cuda/check.h"
#include "gpu/engine/program_cache.h"
#include "gpu/lab/budget.h"
#include "gpu/lab/ceilings.h"
#include "gpu/recipe/flags.h"
#include "tests/support/stacks.h"

#include <fmt/core.h>

using namespace slicewise;
using cuda::check;

namespace {

using DeviceMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

DeviceMemory allocate(std::size_t bytes)
{
    constexpr std::size_t widestLoad = 32;
    void* data = nullptr;
    if (bytes > 0)
        check(cudaMalloc(&data, roundUp(bytes, widestLoad)), "allocate");
    return {data, cudaFree};
}

// The input, each step's result, and the scratch memory, for so many slices.
struct Buffers {
    Buffers(const Program& program, int count)
    {
        const auto add = [&](const Shape& shape) {
            auto* data =
                static_cast<std::byte*>(memory.emplace_back(allocate(shape.bytes() * count)).get());
            planes.push_back(
                {{data, shape, shape.rowBytes(), Place::Device}, count, shape.bytes()});
        };
        add(program.plan.input());
        std::size_t scratchBytes = 0;
        for (const Program::Launch& launch : program.forSlice().launches) {
            add(launch.out);
            scratchBytes = std::max(scratchBytes, launch.kernel->scratchBytesPerPlane() * count);
        }
        memory.push_back(allocate(scratchBytes));
    }

    std::vector<DeviceMemory> memory;
    std::vector<Batch> planes;
};

enum Way { PerIteration, Preallocated, Fastest };
constexpr std::array wayNames{"per-iteration", "preallocated", "fastest"};

double secondsOnceThrough(Device& device, const Recipe& recipe, const Batch& stack, Way way)
{
    const auto start = Clock::now();
    const auto queue = device.queue();
    auto* const stream = static_cast<cudaStream_t>(queue->nativeHandle());
    ProgramCache programs(device, *queue, recipe, way == Fastest);
    const Program& program = programs.forShape(stack.shape());
    const int count = way == Fastest ? stack.count : 1;
    std::optional<Buffers> buffers;
    for (int slice = 0; slice < stack.count; slice += count) {
        if (!buffers)
            buffers.emplace(program, count);
        check(cudaMemcpyAsync(buffers->planes[0].first.data, stack[slice].data,
                              stack.shape().bytes() * count, cudaMemcpyHostToDevice, stream),
              "upload");
        for (std::size_t i = 0; i < program.forSlice().launches.size(); ++i) {
            queue->launch(*program.forSlice().launches[i].kernel, buffers->planes[i],
                          buffers->planes[i + 1],
                          static_cast<std::byte*>(buffers->memory.back().get()));
        }
        check(cudaStreamSynchronize(stream), "wait");
        if (way == PerIteration)
            buffers.reset();
    }
    return secondsSince(start);
}

// The two take turns, since the driver's times drift.
void compareHeadlines(Device& device, const char* input, const char* options)
{
    const HostStack stack = test::readFirstPlanes(*openSource(input), SIZE_MAX);
    const Recipe recipe = parseRecipe(options);
    std::vector<Strategy> strategies(wayNames.size());
    std::ranges::transform(wayNames, strategies.begin(), strategyNamed);
    Race race(device, recipe, strategies, stack.batch());
    std::array<std::vector<double>, wayNames.size()> plain;
    for (int round = 1; round <= 30; ++round) {
        while (race.rounds() < round)
            race.advance(commandSlot);
        for (std::size_t turn = 0; turn < plain.size(); ++turn) {
            const auto way = static_cast<Way>((turn + round) % plain.size());
            plain[way].push_back(secondsOnceThrough(device, recipe, stack.batch(), way));
        }
    }
    const std::vector<LaneResult> lanes = race.comparison().lanes;
    const auto plainMedian = [&](std::size_t way) { return estimateMedian(plain[way]).median; };
    fmt::print("{} {}\n", input, options);
    for (std::size_t way = 0; way < plain.size(); ++way) {
        const double headline = lanes[PerIteration].once.median / lanes[way].once.median;
        const double ratio = plainMedian(PerIteration) / plainMedian(way);
        fmt::print("  {}: {:.3f} ms, plain {:.3f} ms. Headline {:.2f}x, plain {:.2f}x ({:+.1f}%)\n",
                   wayNames[way], 1000 * lanes[way].once.median, 1000 * plainMedian(way), headline,
                   ratio, 100 * (headline / ratio - 1));
    }
}

double plainCopyRate()
{
    constexpr std::size_t bytes = std::size_t(1) << 30;
    constexpr int copies = 20;
    const DeviceMemory from = allocate(bytes);
    const DeviceMemory to = allocate(bytes);
    std::vector<double> rates;
    for (int trial = 0; trial < 15; ++trial) {
        const auto start = Clock::now();
        for (int i = 0; i < copies; ++i)
            check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice), "copy");
        check(cudaDeviceSynchronize(), "wait");
        rates.push_back(2.0 * bytes * copies / secondsSince(start));
    }
    return estimateMedian(rates).median;
}

void compareCeiling(Device& device)
{
    const double plain = plainCopyRate();
    for (const std::size_t freed : {std::size_t(0), device.freeBytes() / 8}) {
        if (const DeviceMemory used = allocate(freed))
            check(cudaMemset(used.get(), 1, freed), "fill");
        const double ceiling = measureCeilings(device).copy;
        fmt::print(
            "Copy ceiling after freeing {:.0f} GB: {:.3f} TB/s, plain {:.3f} TB/s ({:+.1f}%)\n",
            double(freed) / 1e9, ceiling / 1e12, plain / 1e12, 100 * (ceiling / plain - 1));
    }
}

} // namespace

int main()
{
    try {
        const auto device = openDevice(Backend::Cuda).device;
        fmt::print("{}\n", device->capabilities().name);
        compareHeadlines(*device, "sample:phantom", "--scale 2 --edges magnitude");
        compareHeadlines(*device, "sample:phantom", "--scale 4 --edges magnitude");
        compareHeadlines(*device, "sample:noise:1024x1024x64:uint8",
                         "--edges threshold --threshold 60");
        compareCeiling(*device);
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench_plain: {}\n", error.what());
        return 1;
    }
    return 0;
}
